import { execFile } from "node:child_process";
import { limitTime } from "./time-limit.ts";

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string | Uint8Array;
  /** `Infinity` for no limit. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/**
 * The program and arguments that run a command in a project's folder. With `cwd`, Node would wait on
 * the server's own thread until the child is in that folder, which on a dead share is never.
 */
export function inFolder(folder: string, file: string, args: string[]): [string, string[]] {
  return ["/bin/sh", ["-c", 'cd -- "$0" && exec "$@"', folder, file, ...args]];
}

/** Runs a program with no shell. A failure rejects with an error that carries `stderr`. */
export function run(file: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { env, cwd, input, signal, timeoutMs = 5000 } = options;
  return new Promise((resolve, reject) => {
    const [program, words] = cwd ? inFolder(cwd, file, args) : [file, args];
    const settings = { env, signal, killSignal: "SIGKILL" as const, maxBuffer: MAX_OUTPUT_BYTES };
    let isLate = false;
    const child = execFile(program, words, settings, (error, stdout, stderr) => {
      liftLimit();
      if (!error && !isLate) return resolve(stdout);
      const failure = error ?? new Error(`${file} did not end in time`);
      reject(Object.assign(failure, { stdout, stderr }, isLate && { killed: true }));
    });
    // Not execFile's own `timeout`: after this process was suspended, that drops the unread output of a
    // program that has already ended, and reports success. An empty list of panes would end every session.
    const liftLimit = limitTime(timeoutMs, () => {
      isLate = true;
      child.stdout?.destroy();
      child.stderr?.destroy();
      child.kill("SIGKILL");
    });
    // A program that exits before reading reports that through its exit status.
    child.stdin?.on("error", () => {}).end(input);
  });
}
