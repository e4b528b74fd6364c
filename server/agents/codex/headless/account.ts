// What a run takes from the user's Codex: the login, and which model it talks to. Nothing that grants or runs.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { TomlTable } from "smol-toml";
import { codexHome } from "../settings/home.ts";
import { readUserConfig } from "../settings/user-config.ts";

const ACCOUNT_KEYS = [
  "model",
  "model_reasoning_effort",
  "model_provider",
  "model_providers",
  "model_catalog_json",
  "openai_base_url",
  "chatgpt_base_url",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
  "analytics",
  "feedback",
];

/** Links the login into `runHome`, and returns the settings that go with it. */
export function shareAccount(runHome: string, env: NodeJS.ProcessEnv): TomlTable {
  const config = readUserConfig();
  const login = join(codexHome(), "auth.json");
  // A link, not a copy: Codex writes a renewed token through it, and the old one stops working.
  if (existsSync(login)) symlinkSync(login, join(runHome, "auth.json"));
  else if (["keyring", "auto"].includes(String(config.cli_auth_credentials_store)) && !env.CODEX_API_KEY)
    throw new Error(
      'A role cannot use a Codex login that is in the keychain. Set cli_auth_credentials_store = "file" in its config.toml, and run `codex login`.',
    );
  return Object.fromEntries(Object.entries(config).filter(([key]) => ACCOUNT_KEYS.includes(key)));
}
