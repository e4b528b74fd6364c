import { homedir } from "node:os";
import { basename } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { folded } from "../../shared/platform/folded.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { Agents } from "../agents/agents.ts";
import { resolveTypedPath } from "../platform/home.ts";
import type { Log } from "../platform/log.ts";
import { readProcessStart } from "../platform/process-start.ts";
import type { Sessions } from "./sessions.ts";

/** A known account, by its folder's path or name. */
export function resolveAccount(typed: string, known: string[]): string {
  const path = resolveTypedPath(typed, homedir());
  const named = known.filter((folder) => folded(basename(folder)) === folded(typed));
  const account = known.includes(path) ? path : named.length === 1 && named[0];
  if (account) return account;
  const fix = "To add one, run `pocketdeck hooks install` under it.";
  throw new AppError("unknown_account", `"${oneLine(typed, 200)}" is none of ${known.join(", ")}. ${fix}`);
}

/** Learns each agent's account from its process, so that its other sessions are found too. */
export function learnAccounts(sessions: Sessions, agents: Agents, log: Log): void {
  const asked = new WeakSet<object>();
  sessions.on("changed", async (session) => {
    const { process } = session;
    const accounts = agents.of(session)?.accounts;
    if (!accounts || !process || session.ending || asked.has(process)) return;
    asked.add(process);
    try {
      const { env } = await readProcessStart(process.pid);
      // A process that is exiting has no environment left.
      if (env.PATH && session.process === process)
        sessions.update(session, { account: accounts.remember(env, session.cwd) });
    } catch (err) {
      log.debug({ err, pid: process.pid }, "an agent's account could not be read");
    }
  });
}
