import { execFile } from "node:child_process";

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string | Uint8Array;
  timeoutMs?: number;
  signal?: AbortSignal;
}

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Runs a program with no shell. A failure rejects with an error that carries `stderr`. */
export function run(file: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { env, cwd, input, signal, timeoutMs = 5000 } = options;
  return new Promise((resolve, reject) => {
    const settings = {
      env,
      cwd,
      signal,
      timeout: timeoutMs,
      killSignal: "SIGKILL" as const,
      maxBuffer: MAX_OUTPUT_BYTES,
    };
    const child = execFile(file, args, settings, (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve(stdout),
    );
    // A program that exits before reading reports that through its exit status.
    child.stdin?.on("error", () => {}).end(input);
  });
}
