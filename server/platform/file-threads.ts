// A file call can block for good: on a dead share, behind a privacy dialog, under another program's
// lease. Nothing can cancel it, and libuv's four threads also serve crypto and zlib. So calls on a
// project run on worker threads, and a project holds at most one of those.
import { Worker } from "node:worker_threads";
import { AppError } from "../../shared/errors.ts";
import { MAX_FILE_THREADS } from "../../shared/platform/limits.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";

/** Deadlines are counted in ticks, so that time while the server was suspended blames no project. */
const TICK_MS = 100;

/** A thread costs some megabytes, so one that has had no work for this long ends. */
const IDLE_MS = 30_000;

/** The stamp of a file that is not there. */
export const NO_FILE = "none";

// As text, so that a thread that starts late needs no file of the build.
const THREAD_SOURCE = `
const fs = require("node:fs");
const { resolve } = require("node:path");
const { parentPort } = require("node:worker_threads");
const kindOf = (entry) =>
  entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
const facts = (stats) => {
  const { size, mode, ino, mtimeMs, ctimeMs } = stats;
  return { kind: kindOf(stats), size, mode, ino, mtimeMs, ctimeMs };
};
const calls = {
  stat: (path) => facts(fs.statSync(path)),
  lstat: (path) => facts(fs.lstatSync(path)),
  realpath: (path) => fs.realpathSync.native(path),
  readdir: (path) =>
    fs.readdirSync(path, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
  stamps: (root, paths) =>
    paths.map((path) => {
      try {
        const { mtimeNs, size, ino, mode } = fs.lstatSync(resolve(root, path), { bigint: true });
        return [mtimeNs, size, ino, mode].map((n) => n.toString(36)).join(".");
      } catch {
        return "${NO_FILE}";
      }
    }),
  readStart(path, length) {
    const file = fs.openSync(path, "r");
    try {
      const bytes = Buffer.alloc(Math.min(length, fs.fstatSync(file).size));
      return bytes.subarray(0, fs.readSync(file, bytes));
    } finally {
      fs.closeSync(file);
    }
  },
};
parentPort.on("message", ([name, ...args]) => {
  try {
    parentPort.postMessage({ value: (calls[name] ?? fs[name + "Sync"])(...args) });
  } catch ({ message, code }) {
    parentPort.postMessage({ error: { message, code } });
  }
});
`;

interface Call {
  /** A name from the thread's table or from `node:fs`, a path, and any further arguments. */
  message: [name: string, path: string, ...rest: unknown[]];
  deadlineMs: number;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

interface Thread {
  worker: Worker;
  online: boolean;
  /** The project whose calls it is making. */
  project?: string;
  /** Set once it has missed a deadline. It then ends as soon as its call returns. */
  blockedOn?: string;
  silentMs: number;
  idleTimer?: NodeJS.Timeout;
}

const threads = new Set<Thread>();
/** The unanswered calls of each project, oldest first. */
const callsOf = new Map<string, Call[]>();
/** Projects that have calls and no thread yet. */
const waiting = new Set<string>();
let ticker: NodeJS.Timeout | undefined;

const threadOf = (project: string): Thread | undefined => [...threads].find((one) => one.project === project);

function blockedError(path: string): AppError {
  const fix = "Look for a privacy dialog on the machine's screen, or a network drive that is offline.";
  return new AppError("folder_blocked", `${oneLine(path, 300)} does not respond. ${fix}`);
}

function fail(project: string, errorFor: (call: Call) => Error): void {
  for (const call of callsOf.get(project) ?? []) call.reject(errorFor(call));
  callsOf.delete(project);
  waiting.delete(project);
}

/** Gives a free thread to the project that has waited longest. */
function employ(thread: Thread): void {
  const [project] = waiting;
  clearTimeout(thread.idleTimer);
  thread.project = project;
  thread.silentMs = 0;
  if (project === undefined) {
    const retire = (): void => {
      threads.delete(thread);
      void thread.worker.terminate();
    };
    // One free thread is enough. A second was started only because the first was stuck.
    if ([...threads].some((other) => other !== thread && other.project === undefined)) retire();
    else thread.idleTimer = setTimeout(retire, IDLE_MS).unref();
    return;
  }
  waiting.delete(project);
  for (const { message } of callsOf.get(project) ?? []) thread.worker.postMessage(message);
}

function receive(thread: Thread, { value, error }: { value?: unknown; error?: Error }): void {
  if (thread.blockedOn || thread.project === undefined) return;
  const calls = callsOf.get(thread.project) ?? [];
  const call = calls.shift();
  if (error) call?.reject(Object.assign(new Error(error.message), error));
  else call?.resolve(value);
  thread.silentMs = 0;
  if (calls.length) return;
  callsOf.delete(thread.project);
  employ(thread);
}

function startThread(): void {
  const worker = new Worker(THREAD_SOURCE, { eval: true, execArgv: [], env: {} });
  const thread: Thread = { worker, online: false, silentMs: 0 };
  threads.add(thread);
  worker.on("online", () => {
    thread.online = true;
  });
  worker.on("message", (reply) => receive(thread, reply));
  worker.on("error", (error) => thread.project === undefined || fail(thread.project, () => error));
  worker.on("exit", () => threads.delete(thread));
  worker.unref();
  employ(thread);
}

/** Starts another thread only when all the others are stuck. */
function growIfStuck(): void {
  if (!waiting.size || ![...threads].every(({ silentMs }) => silentMs > TICK_MS)) return;
  if (threads.size < MAX_FILE_THREADS) startThread();
  else if ([...threads].every(({ blockedOn }) => blockedOn)) {
    for (const project of waiting) fail(project, ({ message }) => blockedError(message[1]));
  }
}

function tick(): void {
  for (const thread of threads) {
    const { project, online, blockedOn } = thread;
    const call = project !== undefined && online && !blockedOn && callsOf.get(project)?.[0];
    if (!call) continue;
    thread.silentMs += TICK_MS;
    if (thread.silentMs < call.deadlineMs) continue;
    thread.blockedOn = call.message[1];
    // The calls behind the blocked one are reported as failed, so they must never be made.
    void thread.worker.terminate();
    thread.worker.unref();
    fail(project, () => blockedError(call.message[1]));
  }
  growIfStuck();
  if (callsOf.size) return;
  clearInterval(ticker);
  ticker = undefined;
}

/** A project's calls are made in order. While one of them is blocked, the rest fail at once. */
export function callOnThread<T>(project: string, message: Call["message"], deadlineMs: number): Promise<T> {
  const thread = threadOf(project);
  if (thread?.blockedOn) return Promise.reject(blockedError(thread.blockedOn));
  return new Promise((resolve, reject) => {
    const calls = callsOf.get(project) ?? [];
    calls.push({ message, deadlineMs, resolve, reject });
    callsOf.set(project, calls);
    ticker ??= setInterval(tick, TICK_MS);
    if (thread) return thread.worker.postMessage(message);
    waiting.add(project);
    const free = [...threads].find((one) => one.project === undefined);
    if (free) employ(free);
    else growIfStuck();
  });
}

// Node waits for its threads on the way out, and a blocked one would keep the process for good.
process.on("exit", () => {
  if ([...threads].some(({ silentMs }) => silentMs > TICK_MS)) process.kill(process.pid, "SIGKILL");
});
