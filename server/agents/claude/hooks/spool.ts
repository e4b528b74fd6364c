// The folder through which the hook script reports without a connection.
import { EventEmitter } from "node:events";
import {
  type FSWatcher,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  watch,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { HEARTBEAT_MS, MAX_HOOK_BYTES, UNFINISHED_EVENT_MS } from "../../../../shared/agents/limits.ts";
import type { Lapse } from "../../../../shared/inbox/rules/contract.ts";
import type { Log } from "../../../platform/log.ts";
import { type HookEvent, parseHookEvent } from "./events.ts";

const END = "\n&end\n";
/** The spool is emptied as each call starts, so any result in it is older than any batch's end. */
const KINDS_IN_ORDER = [".result", ".batch"];

function parseSpooled(text: string): HookEvent | undefined {
  const [pid = "", entrypoint = "", tmux = "", pane = "", ...payload] = text
    .slice(0, -END.length)
    .split("\n");
  return parseHookEvent(
    `${new URLSearchParams({ pid, entrypoint, tmux, pane })}&payload&${payload.join("\n")}`,
  );
}

/**
 * Passes on spooled events, and tells of each period in which hooks got no answer. `missed` says that some
 * event since that time may be lost. It comes before any event that was sent after the loss.
 */
export class HookSpool extends EventEmitter<{ event: [HookEvent]; lapse: [Lapse]; missed: [since: number] }> {
  readonly #folder: string;
  /** The script looks this process up when it gets no answer. The file's time is the last heartbeat. */
  readonly #pidFile: string;
  readonly #log: Log;
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastBeat = Date.now();
  /** The heartbeat before the latest one. */
  #beatBefore = Date.now();

  constructor(home: string, log: Log) {
    super();
    this.#folder = join(home, "spool");
    this.#pidFile = join(this.#folder, "server.pid");
    this.#log = log;
  }

  /** Call it once hooks are answered. */
  start(): void {
    this.#safely(() => {
      const lastBeat = statSync(this.#pidFile, { throwIfNoEntry: false })?.mtimeMs;
      if (lastBeat) this.#reportLapse(lastBeat);
      this.#open();
    });
    this.#timer = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
    process.on("SIGCONT", this.#onResume);
  }

  dispose(): void {
    this.#beat();
    clearInterval(this.#timer);
    this.#watcher?.close();
    process.off("SIGCONT", this.#onResume);
  }

  /** Call it before handling an event from the socket, which is newer than all that is here. */
  drain(): void {
    if (!this.#watcher) return;
    this.#safely(() => {
      const names = readdirSync(this.#folder);
      if (names.includes("unanswered")) {
        const { calls, at } = this.#takeUnanswered();
        // With no calls it was one slow event, and the rules missed nothing.
        if (calls) this.#emitLapse(Math.min(at, this.#lastSignOfLife()), calls);
      }
      for (const kind of KINDS_IN_ORDER) for (const name of names) if (name.endsWith(kind)) this.#take(name);
    });
  }

  readonly #onResume = (): void => this.#safely(() => this.#reportLapse(this.#lastSignOfLife()));

  /** After the process was suspended, the overdue heartbeat may run first. */
  #lastSignOfLife(): number {
    return Date.now() - this.#lastBeat < HEARTBEAT_MS / 2 ? this.#beatBefore : this.#lastBeat;
  }

  #open(): void {
    this.#watcher?.close();
    // What an earlier server left is out of date. It is moved aside, since a folder in which hooks still write
    // cannot be deleted.
    const old = `${this.#folder}.old`;
    const deleteOld = (): void => rmSync(old, { recursive: true, force: true });
    deleteOld();
    if (lstatSync(this.#folder, { throwIfNoEntry: false })) renameSync(this.#folder, old);
    mkdirSync(this.#folder, { mode: 0o700 });
    writeFileSync(this.#pidFile, `${process.pid}\n`);
    this.#watcher = watch(this.#folder, { persistent: false }, (_, name) => {
      if (name !== "server.pid") this.drain();
    }).on("error", (err) => this.#log.warn({ err }, "the hooks' spool cannot be watched"));
    deleteOld();
  }

  #beat(): void {
    [this.#beatBefore, this.#lastBeat] = [this.#lastBeat, Date.now()];
    try {
      utimesSync(this.#pidFile, new Date(), new Date());
    } catch {
      this.#safely(() => this.#open());
    }
    this.drain();
  }

  #take(name: string): void {
    const path = join(this.#folder, name);
    const { size, mtimeMs } = statSync(path);
    const text = size > MAX_HOOK_BYTES ? END : readFileSync(path, "utf8");
    const isWhole = text.endsWith(END);
    if (isWhole || Date.now() - mtimeMs > UNFINISHED_EVENT_MS) rmSync(path);
    const event = isWhole && parseSpooled(text);
    if (event) this.emit("event", event);
  }

  #takeUnanswered(): { calls: number; at: number } {
    const [path, taken] = [join(this.#folder, "unanswered"), join(this.#folder, "counted")];
    if (!statSync(path, { throwIfNoEntry: false })) return { calls: 0, at: Date.now() };
    renameSync(path, taken);
    const { size, mtimeMs } = statSync(taken);
    rmSync(taken);
    // A server that is starting reads everything afresh anyway.
    if (this.#watcher) this.emit("missed", Math.min(mtimeMs, this.#lastSignOfLife()));
    return { calls: size, at: mtimeMs };
  }

  #reportLapse(from: number): void {
    this.#emitLapse(from, this.#takeUnanswered().calls);
  }

  #emitLapse(from: number, calls: number): void {
    const to = Date.now();
    this.emit("lapse", { from: Math.floor(Math.min(from, to)), to, calls });
  }

  /** Without its spool, the script falls back on the socket. */
  #safely(work: () => void): void {
    try {
      work();
    } catch (err) {
      this.#log.warn({ err }, "the hooks' spool could not be used");
    }
  }
}
