import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { SELFTEST_WAIT_MS } from "../../../shared/host/limits.ts";
import { packagePath } from "../../platform/package.ts";
import { poll } from "../../platform/poll.ts";
import { isAlive, lineage, listProcesses } from "../../platform/processes.ts";
import { run } from "../../platform/run.ts";
import { tmuxArguments } from "../../tmux/tmux.ts";
import { expectThat } from "./expect.ts";

const CLI = packagePath("dist", "cli.js");

/** These would otherwise reach beyond the scratch home. */
const SETTINGS = { keepAwake: false, todos: { mirror: "off" } };

/** A home, a tmux server and a pocketdeck that share nothing with the user's but the programs. */
export class Scratch {
  // Not the system's temporary folder: on macOS that is too long for a socket's path.
  readonly root = realpathSync(mkdtempSync("/tmp/pocketdeck-selftest-"));
  readonly home = join(this.root, "home");
  readonly project = join(this.home, "project");
  readonly dataFolder = join(this.home, ".pocketdeck");
  readonly #bin = join(this.root, "bin");
  readonly #socket = join(this.root, "tmux.sock");
  readonly env: Record<string, string> = {
    HOME: this.home,
    POCKETDECK_HOME: this.dataFolder,
    POCKETDECK_TMUX_SOCKET: this.#socket,
    TMUX_TMPDIR: this.root,
    TMPDIR: this.root,
    PATH: `${this.#bin}${delimiter}${process.env.PATH}`,
    SHELL: process.env.SHELL || "/bin/sh",
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    TERM: "xterm-256color",
  };
  /** What the server has printed since its last start. */
  output = "";
  #server: ChildProcess | undefined;
  #port = "0";

  constructor() {
    for (const folder of [this.#bin, this.project, this.dataFolder]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(this.dataFolder, "config.json"), JSON.stringify(SETTINGS));
    // Without it, zsh opens its wizard for new users.
    writeFileSync(join(this.home, ".zshrc"), "");
    this.provide("node", process.execPath);
  }

  /** Puts a program first on the scratch PATH. */
  provide(name: string, path: string): void {
    symlinkSync(path, join(this.#bin, name));
  }

  run(file: string, args: string[]): Promise<string> {
    return run(file, args, { env: this.env, cwd: this.home, timeoutMs: SELFTEST_WAIT_MS });
  }

  async pocketdeck<Reply>(...args: string[]): Promise<Reply> {
    return JSON.parse(await this.run(process.execPath, [CLI, ...args, "--json"]));
  }

  tmux(...command: string[]): Promise<string> {
    return run("tmux", tmuxArguments(this.#socket, [command]), { env: this.env });
  }

  /** Gives the server's address, which is the same at each start. */
  async startServer(): Promise<string> {
    this.output = "";
    const server = spawn(process.execPath, [CLI, "up", "--port", this.#port], {
      env: this.env,
      cwd: this.home,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#server = server.on("exit", () => {
      this.#server = undefined;
    });
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (data) => {
        this.output += data;
      });
    }
    const url = await expectThat("the server to start", () => {
      if (server.exitCode !== null) throw new Error(`The server stopped: ${this.output.trim()}`);
      return /http:\/\/127\.0\.0\.1:\d+/.exec(this.output)?.[0];
    });
    this.#port = new URL(url).port;
    return url;
  }

  /** As a crash would. */
  async killServer(): Promise<void> {
    const server = this.#server;
    if (server?.kill("SIGKILL")) await once(server, "exit");
  }

  /** Ends all that runs under the server and under its tmux, lets `endRest` end any daemon, and deletes the folder. */
  async dispose(endRest: () => unknown): Promise<void> {
    const tmuxPid = Number(await this.tmux("display-message", "-p", "#{pid}").catch(() => ""));
    const roots = [tmuxPid, this.#server?.pid];
    const table = await listProcesses();
    const ours = [...table.keys()].filter((pid) =>
      lineage(table, pid).some((one) => roots.includes(one.pid)),
    );
    for (const pid of ours) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It ended with its parent.
      }
    }
    await poll(async () => !ours.some(isAlive), 1000, 20);
    await endRest();
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
