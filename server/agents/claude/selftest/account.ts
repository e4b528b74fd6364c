import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const DUMMY_KEY = "sk-ant-dummy-key-for-the-scripted-model";

/** With these, Claude Code needs no account, keeps its files in `configDir`, and calls only `modelUrl`. */
export function scratchEnvironment(configDir: string, modelUrl: string): Record<string, string> {
  return {
    CLAUDE_CONFIG_DIR: configDir,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // In a new account, it would otherwise clone its plugin catalogue from GitHub.
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    DISABLE_AUTOUPDATER: "1",
  };
}

/** Writes what Claude Code would have saved after its first-run screens. */
export function skipFirstRun(configDir: string, trustedFolders: string[] = []): void {
  const state = {
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
    projects: Object.fromEntries(trustedFolders.map((path) => [path, { hasTrustDialogAccepted: true }])),
  };
  mkdirSync(configDir, { recursive: true });
  writeFileSync(join(configDir, ".claude.json"), JSON.stringify(state));
}
