import { constants, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { ContinuePreview } from "../../shared/sessions/contract.ts";
import { AGENT_EXIT_MS, AGENT_START_MS } from "../../shared/sessions/limits.ts";
import type { Moving } from "../agents/agent.ts";
import { type Agents, partOf } from "../agents/agents.ts";
import { maskSecrets } from "../platform/mask-secrets.ts";
import { poll } from "../platform/poll.ts";
import { readProcessStart } from "../platform/process-start.ts";
import { isAlive, listProcesses, type Process } from "../platform/processes.ts";
import { capturePane } from "../tmux/capture.ts";
import { tmux } from "../tmux/tmux.ts";
import { isSameProcess } from "./discovery.ts";
import type { Launcher } from "./launch.ts";
import { HOME_SOCKET } from "./panes.ts";
import type { Reconciler } from "./reconciler.ts";
import type { ListedSession, Sessions } from "./sessions.ts";

type AgentProcess = NonNullable<ListedSession["process"]>;

const POLL_MS = 50;

function whySuspended({ view }: ListedSession): string {
  return `${view.agentLabel} is suspended in its terminal. Type \`fg\` there first.`;
}

/** Reads the process table, since `kill -0` also succeeds for a zombie. */
async function lookUpProcess(known: AgentProcess): Promise<Process | undefined> {
  const found = (await listProcesses()).get(known.pid);
  return isSameProcess(known, found) ? found : undefined;
}

function writerOf({ conversationId, process }: ListedSession): {
  conversationId: string | null;
  pid?: number;
} {
  return { conversationId, pid: process?.pid };
}

function openTerminal({ tty }: AgentProcess): Promise<FileHandle | undefined> {
  const { O_WRONLY, O_NOCTTY, O_NONBLOCK } = constants;
  return open(tty ?? "", O_WRONLY | O_NOCTTY | O_NONBLOCK).catch(() => undefined);
}

function movedNotice(id: string): string {
  const lines = [
    "pocketdeck moved this session into tmux, where it goes on. Do not resume it a second time.",
    `To have it back here: pocketdeck attach ${id}`,
  ];
  return `\r\n${lines.join("\r\n")}\r\n`;
}

/** Moves a session from a plain terminal into tmux: its agent is ended there, and resumed here. */
export class Continuer {
  readonly #agents: Agents;
  readonly #sessions: Sessions;
  readonly #reconciler: Reconciler;
  readonly #launcher: Launcher;
  readonly #moves = new Map<ListedSession, Promise<ListedSession>>();

  constructor(agents: Agents, sessions: Sessions, reconciler: Reconciler, launcher: Launcher) {
    this.#sessions = sessions;
    this.#reconciler = reconciler;
    this.#launcher = launcher;
    this.#agents = agents;
  }

  async preview(session: ListedSession): Promise<ContinuePreview> {
    const { pane, process, view } = session;
    if (pane || session.moving) return { obstacle: null, ending: [] };
    const processes = await listProcesses();
    const work = this.#agents.of(session)?.moving?.runningWork(session, processes) ?? [];
    const typedAt = process?.tty && statSync(process.tty, { throwIfNoEntry: false })?.atimeMs;
    const draft = typedAt && typedAt > view.since ? ["Anything typed in its terminal and not yet sent"] : [];
    const ending = [...work, ...draft];
    return {
      obstacle:
        process && processes.get(process.pid)?.suspended ? whySuspended(session) : this.#obstacle(session),
      ending: ending.map((text) => oneLine(maskSecrets(text), 200)),
    };
  }

  /** Resolves once the agent takes prompts in its pane. Calls that overlap share one move. */
  continueInTmux(session: ListedSession): Promise<ListedSession> {
    const move = this.#moves.get(session) ?? this.#move(session).finally(() => this.#moves.delete(session));
    this.#moves.set(session, move);
    return move;
  }

  #obstacle(session: ListedSession): string | null {
    const { ending, process, conversationId, view } = session;
    if (ending) return "This session has ended. Resume its conversation instead.";
    if (!process?.tty) return "This session runs in no terminal, so it cannot be moved.";
    const moving = this.#agents.of(session)?.moving;
    if (!moving) return `A session of ${view.agentLabel} cannot be moved.`;
    if (view.state === "working") return "This session is working. It can be moved once its turn ends.";
    if (view.state === "waiting")
      return "This session waits for an answer. It can be moved once its turn ends.";
    const own = moving.obstacle(session);
    if (own) return own;
    const hasTwin = [...this.#reconciler.reports.values(), ...this.#sessions.live().map(writerOf)].some(
      (writer) =>
        writer.conversationId === conversationId &&
        writer.pid !== process.pid &&
        (!writer.pid || isAlive(writer.pid)),
    );
    return conversationId && hasTwin
      ? `Another ${view.agentLabel} has this conversation open. End one of the two first.`
      : null;
  }

  #refuseObstacle(session: ListedSession): AgentProcess {
    this.#reconciler.applyReports();
    const obstacle = this.#obstacle(session);
    if (obstacle) throw new AppError("cannot_continue", obstacle);
    return session.process as AgentProcess;
  }

  async #move(session: ListedSession): Promise<ListedSession> {
    await this.#reconciler.survey();
    if (session.pane && !session.ending) return session;
    const old = this.#refuseObstacle(session);
    const agent = this.#agents.get(session.agent ?? "");
    const moving = partOf(agent, "moving");
    const { args, env } = await readProcessStart(old.pid);
    if (!moving.savesConversation(args))
      throw new AppError(
        "cannot_continue",
        "This session does not save its conversation, so it would be lost.",
      );
    // Plan the launch first, so that any refusal comes while the old process still runs.
    const plan = await this.#launcher.plan({ agent: agent.name, cwd: session.cwd, env });
    await tmux(HOME_SOCKET, [["start-server"]]);
    const startedAt = this.#reconciler.reports.get(old.pid)?.startedAt ?? old.startedAt;
    const terminal = await openTerminal(old);
    try {
      await this.#endAgent(session, old);
      const { args: more, ...choices } = await moving.restart(session, { args, startedAt });
      await this.#launcher.start({ ...plan, ...choices, command: [...plan.command, ...more] }, session);
      await terminal?.write(movedNotice(session.id)).catch(() => {});
    } finally {
      this.#sessions.update(session, { moving: false });
      await terminal?.close();
    }
    return this.#whenReady(session, moving);
  }

  async #endAgent(session: ListedSession, old: AgentProcess): Promise<void> {
    const found = await lookUpProcess(old);
    // A suspended process would get the signal only later, and exit just as its user came back to it.
    if (!found || found.suspended)
      throw new AppError("cannot_continue", found ? whySuspended(session) : "This session has ended.");
    // Nothing is awaited between this check and the signal, so a turn that has just begun is never cut off.
    this.#refuseObstacle(session);
    this.#sessions.update(session, { moving: true });
    process.kill(old.pid, "SIGTERM");
    if (!(await poll(async () => !(await lookUpProcess(old)), AGENT_EXIT_MS, POLL_MS))) {
      const problem = `${session.view.agentLabel} did not exit when asked, so no second one was started.`;
      throw new AppError("cannot_continue", problem);
    }
    this.#reconciler.discovery.expectExit(session);
  }

  async #whenReady(session: ListedSession, moving: Moving): Promise<ListedSession> {
    const outcome = async (): Promise<"ready" | "stuck" | undefined> => {
      if (!session.pane || session.ending || session.waitingOn) return "stuck";
      const screen = session.process && (await capturePane(session.pane).catch(() => undefined));
      return screen && moving.takesPrompts(screen.text) ? "ready" : undefined;
    };
    if ((await poll(outcome, AGENT_START_MS, POLL_MS)) === "ready") return session;
    if (session.ending)
      throw new AppError(
        "continue_unconfirmed",
        `${session.view.agentLabel} exited as it started in tmux. Resume the conversation.`,
      );
    if (session.waitingOn)
      throw new AppError(
        "continue_unconfirmed",
        `The session is in tmux now, but ${session.view.agentLabel} asks something as it starts. Answer that in the inbox first.`,
      );
    throw new AppError("continue_unconfirmed");
  }
}
