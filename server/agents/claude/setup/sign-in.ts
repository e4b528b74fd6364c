import { z } from "zod";
import { LINK_TRY_MS } from "../../../../shared/host/limits.ts";
import { type Finding, note, ok, warning } from "../../../platform/checks.ts";
import { parseJson } from "../../../platform/json.ts";
import { childEnvironment, findUserProgram, isAtLeast } from "../../../platform/programs.ts";
import { run } from "../../../platform/run.ts";
import { accountEnvironment } from "../settings/accounts.ts";
import { claudeConfigDir } from "../settings/config-dir.ts";
import { claudeVersion } from "../settings/version.ts";

/** An earlier one would take the words `auth status` for a prompt. */
const FIRST_WITH_AUTH_STATUS = "2.1.41";

const AuthStatus = z.object({ loggedIn: z.boolean() });

const FIX =
  "Run `claude auth login`, then `pocketdeck service install`, in the terminal that you use. " +
  'A key that only your shell exports goes under "env" in Claude Code\'s settings.';

/** Whether a Claude Code that this process starts is signed in. */
export async function checkSignIn(command: string[]): Promise<Finding> {
  const [name = "claude", ...args] = command;
  const version = await claudeVersion(command);
  const program = version && isAtLeast(version, FIRST_WITH_AUTH_STATUS) && (await findUserProgram(name));
  if (!program) return note(`Not checked. That takes Claude Code ${FIRST_WITH_AUTH_STATUS} or later.`);
  const options = {
    env: { ...childEnvironment(), ...accountEnvironment(claudeConfigDir()) },
    timeoutMs: LINK_TRY_MS,
  };
  // It exits with 1 when it is signed out.
  const said = await run(program, [...args, "auth", "status", "--json"], options).catch(
    ({ stdout = "" }: { stdout?: string }) => stdout,
  );
  const status = parseJson(said, AuthStatus);
  if (!status) {
    const fix = "See what `claude auth status` says. On a Mac, look for a Keychain dialog.";
    return warning("Claude Code does not say whether it is signed in.", fix);
  }
  return status.loggedIn
    ? ok("Claude Code is signed in when pocketdeck starts it.", claudeConfigDir())
    : warning("Claude Code is not signed in when pocketdeck starts it.", FIX, claudeConfigDir());
}
