import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Accounts } from "../agent.ts";
import { codexHome } from "./settings/home.ts";

const usualHome = (): string => join(homedir(), ".codex");

/** Each `CODEX_HOME` has an app server of its own, and only that of the server's is followed. */
export const ACCOUNTS: Accounts = {
  known: () => [codexHome()],
  remember: ({ CODEX_HOME }, cwd) => (CODEX_HOME ? resolve(cwd, CODEX_HOME) : usualHome()),
  // Codex makes its usual folder at the first start, but refuses a missing one that is named.
  environment: (account) => ({ CODEX_HOME: account === usualHome() ? undefined : account }),
  ofTranscript: codexHome,
};
