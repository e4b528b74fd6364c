import { type ChildProcess, spawn } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { steadyNow } from "../platform/clock.ts";
import { childEnvironment } from "../platform/programs.ts";
import { parseSurvey, surveyCommands, type TmuxServer } from "./survey.ts";
import { tmuxArguments, tmuxPath } from "./tmux.ts";

/** A client ends by itself after this many reports, a second apart, so one left by a crash soon goes. */
const REPORTS_PER_CLIENT = 120;

/** Past this, the next report is late, and tmux may have stopped. */
const REPORT_HOLDS_MS = 1500;

/** How long an untouched socket is taken to mean that there is still no server. */
const ABSENCE_HOLDS_MS = 60_000;

const END = "end-of-report";

// With no command, `run-shell` is only a timer inside tmux.
const REPORT = [
  ...surveyCommands(),
  ["display-message", "-p", `${END} #{exit-empty}`],
  ["run-shell", "-d", "1"],
];
const SCRIPT = REPORT.map((words) => `${words.map((word) => `'${word}'`).join(" ")}\n`).join("");

/** Changes when a server starts, since that makes its socket anew. */
function stampOf(socket: string | undefined): string | undefined {
  const byDefault = join(process.env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`, "default");
  try {
    const { ino, ctimeMs } = statSync(socket ?? byDefault);
    return `${ino} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

/**
 * Has a tmux server report on itself to one waiting client, so that no process starts while nothing
 * changes. A control-mode client would need a session, which would show in the user's lists, run their
 * hooks and keep their server alive. This one attaches to nothing.
 */
export class TmuxWatch {
  readonly #socket: string | undefined;
  readonly #onReport: () => void;
  #client: ChildProcess | undefined;
  #latest: { server: TmuxServer; at: number } | undefined;
  #absent: { stamp: string | undefined; at: number } | undefined;

  constructor(socket: string | undefined, onReport: () => void) {
    this.#socket = socket;
    this.#onReport = onReport;
  }

  /** Whether a survey would find just what `known` holds. */
  confirms(known: TmuxServer): boolean {
    const [latest, absent, now] = [this.#latest, this.#absent, steadyNow()];
    if (latest) return now - latest.at < REPORT_HOLDS_MS && isDeepStrictEqual(latest.server, known);
    if (!absent || known.panes.length) return false;
    return now - absent.at < ABSENCE_HOLDS_MS && absent.stamp === stampOf(this.#socket);
  }

  /** Harmless while a client is running. */
  start(): void {
    if (this.#client) return;
    const stamp = stampOf(this.#socket);
    const args = ["-N", ...tmuxArguments(this.#socket, [["source-file", "-"]])];
    // Detached, since a client that Ctrl-Z stopped along with us would keep tmux from exiting.
    const client = spawn(tmuxPath(), args, {
      env: childEnvironment(),
      stdio: ["pipe", "pipe", "ignore"],
      detached: true,
    });
    this.#client = client;
    this.#absent = undefined;
    client.stdin.on("error", () => {}).end(SCRIPT.repeat(REPORTS_PER_CLIENT));

    let output = "";
    createInterface(client.stdout).on("line", (line) => {
      if (this.#client !== client) return;
      output += `${line}\n`;
      if (!line.startsWith(END)) return;
      const [server, isFirst] = [parseSurvey(output), !this.#latest];
      // An empty server exits only once its last client has gone.
      if (output === `${END} 1\n`) this.stop();
      else this.#latest = { server, at: steadyNow() };
      output = "";
      // The first report follows a survey, so it triggers none. With an empty tmux server, that would loop
      // for ever.
      if (!isFirst) this.#onReport();
    });
    const onEnd = (): void => {
      if (this.#client !== client) return;
      if (!this.#latest) this.#absent = { stamp, at: steadyNow() };
      this.stop();
    };
    client.on("error", onEnd).on("exit", onEnd);
  }

  stop(): void {
    // tmux holds a copy of the pipe, which a stopped server would keep open.
    this.#client?.stdout?.destroy();
    this.#client?.stdin?.destroy();
    this.#client?.kill("SIGKILL");
    this.#client = this.#latest = undefined;
  }
}
