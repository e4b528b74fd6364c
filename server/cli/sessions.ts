import type { Command } from "commander";
import { AppError } from "../../shared/errors.ts";
import { formatDuration } from "../../shared/platform/duration.ts";
import { visibleText } from "../../shared/platform/visible-text.ts";
import type { NewSession, Session } from "../../shared/sessions/contract.ts";
import { resolveTypedPath } from "../platform/home.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, jsonOption, report, table } from "./output.ts";

type NewFlags = JsonFlag & Pick<NewSession, "agent" | "prompt" | "model" | "mode"> & { attach?: boolean };

function describe(sessions: Session[]): string {
  if (!sessions.length) return "No sessions. Start one with `pocketdeck new`.";
  const rows = sessions.map(({ id, state, since, pane, cwd, title, reason, agentMark }) => [
    id,
    state,
    formatDuration(Date.now() - since),
    pane ?? "-",
    visibleText(cwd),
    [agentMark, title, reason].filter(Boolean).join(" · "),
  ]);
  return table([["ID", "STATE", "FOR", "PANE", "FOLDER", "TITLE"], ...rows]);
}

/** With nothing typed: the session that has waited longest, or else the only one. */
function pickSession(sessions: Session[], typed: string | undefined): Session {
  const wanted = typed?.trim().toLowerCase();
  const live = sessions.filter(({ state }) => state !== "ended");
  const waiting = live
    .filter(({ state, pane }) => state === "waiting" && pane)
    .sort((a, b) => a.since - b.since);
  if (!wanted && waiting[0]) return waiting[0];
  const [first, second] = wanted
    ? sessions.filter(({ id, pane }) => id.startsWith(wanted) || pane === wanted)
    : live;
  if (!first) throw new AppError("unknown_session");
  if (second)
    throw new AppError("ambiguous_session", "Several sessions fit. Name one by its id from `pocketdeck ls`.");
  return first;
}

async function attach(session: Session): Promise<void> {
  const { socket, pane } = await callServer("GET /local/sessions/:id/pane", { params: { id: session.id } });
  const { attachHere } = await import("../tmux/attach.ts");
  process.exitCode = attachHere(socket, pane);
}

export function addSessionCommands(program: Command): void {
  program
    .command("ls")
    .description("list sessions and their states")
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      const reply = await callServer("GET /local/sessions");
      report(options, reply, describe(reply.sessions));
    });

  program
    .command("new")
    .description("start a session in tmux")
    .usage("[options] [folder] [-- command...]")
    .argument("[folder]", "where to start (default: here)")
    .argument("[command...]", "what to run (default: the agent)")
    .option("--agent <name>", "claude or codex (default: the first that is installed)")
    .option("--prompt <text>", "its first prompt")
    .option("--model <name>", "its model")
    .option("--mode <name>", "its permission mode")
    .option("-a, --attach", "attach to it")
    .addOption(jsonOption())
    .action(async (_folder, _command, options: NewFlags, { args }: Command) => {
      // Commander drops the "--", which is all that tells `new -- vim` from `new vim`.
      const dashes = process.argv.indexOf("--");
      const folderGiven = dashes < 0 || args.length > process.argv.length - dashes - 1;
      const [folder = ".", ...command] = folderGiven ? args : [".", ...args];
      const env = process.env as Record<string, string>;
      const { agent, prompt, model, mode } = options;
      const start = { cwd: resolveTypedPath(folder), command: command.length ? command : undefined, env };
      const body = { ...start, agent, prompt, model, mode };
      const reply = await callServer("POST /local/sessions", { body });
      if (options.attach) return attach(reply.session);
      report(options, reply, `Started. Open it with \`pocketdeck attach ${reply.session.id}\`.`);
    });

  program
    .command("attach")
    .description("open a session in this terminal")
    .argument("[session]", "its id, the start of it, or its pane (default: the one that waits)")
    .action(async (typed: string | undefined) => {
      await attach(pickSession((await callServer("GET /local/sessions")).sessions, typed));
    });
}
