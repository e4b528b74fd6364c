import { spawn } from "node:child_process";
import { AppError } from "../../../shared/errors.ts";
import { withoutCredentials } from "../../../shared/repo/github.ts";
import { MAX_OUTPUT_BYTES } from "../../../shared/repo/limits.ts";
import { childEnvironment, findProgram } from "../../platform/programs.ts";
import { inFolder } from "../../platform/run.ts";
import { limitTime } from "../../platform/time-limit.ts";

export interface SpawnOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
  /** git is stopped once it has printed this much. Without it, nothing is kept for `stdout`. */
  maxBytes?: number;
}

export interface Finished {
  /** Null when git was stopped. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: Buffer<ArrayBuffer>;
  cut: boolean;
  /** The end of what it had to say to a person. */
  output: string;
}

// Inherited from a hook or a script, these would point git elsewhere or change what it prints.
const REDIRECTING =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE|PREFIX|DIFF_OPTS|CONFIG|\w+_PATHSPECS)$/;

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};

/** For git, and for programs that run it. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(childEnvironment()).filter(([name]) => !REDIRECTING.test(name));
  return { ...Object.fromEntries(inherited), ...NO_PROMPTS };
}

// A hook may leave a daemon behind that holds git's pipes open.
const PIPE_GRACE_MS = 1000;

/** Runs git in a session of its own: ssh finds no terminal to ask on, and stopping it stops its hooks. */
export function spawnGit(args: string[], options: SpawnOptions): Promise<Finished> {
  const { cwd, env, timeoutMs, input, maxBytes } = options;
  const program = findProgram("git");
  if (!program) return Promise.reject(new AppError("git_missing"));
  return new Promise((resolve, reject) => {
    const child = spawn(...inFolder(cwd, program, args), {
      env: { ...gitEnvironment(), ...env },
      detached: true,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    let said = Buffer.alloc(0);
    let grace: NodeJS.Timeout | undefined;

    function say(chunk: Buffer): void {
      said = Buffer.concat([said, chunk]).subarray(-MAX_OUTPUT_BYTES);
    }
    function stopWaiting(): void {
      liftLimit();
      clearTimeout(grace);
    }
    function finish(): void {
      stopWaiting();
      const stdout = Buffer.concat(chunks, Math.min(size, maxBytes ?? 0));
      const output = withoutCredentials(said.toString()).trim();
      resolve({
        code: child.exitCode,
        signal: child.signalCode,
        stdout,
        cut: size >= (maxBytes ?? Infinity),
        output,
      });
    }
    const liftLimit = limitTime(timeoutMs, () => {
      say(Buffer.from(`\ngit was stopped after ${timeoutMs / 1000} s.`));
      // Not SIGKILL, which would leave index.lock behind.
      process.kill(-(child.pid as number), "SIGTERM");
      grace = setTimeout(finish, PIPE_GRACE_MS);
    });

    child.stdout.on("data", (chunk: Buffer) => {
      if (maxBytes === undefined) return say(chunk);
      chunks.push(chunk);
      size += chunk.length;
      // git ends at its next write.
      if (size >= maxBytes) child.stdout.destroy();
    });
    child.stderr.on("data", say);
    child.stdin.on("error", () => {}).end(input);
    child.on("exit", () => {
      stopWaiting();
      if (maxBytes === undefined) grace = setTimeout(finish, PIPE_GRACE_MS);
    });
    child.on("close", finish);
    child.on("error", (error) => {
      stopWaiting();
      reject(error);
    });
  });
}
