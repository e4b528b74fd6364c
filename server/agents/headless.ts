import type { OutputEntry, Run } from "../../shared/loop/contract.ts";

/** What a loop's role is given, and may do, in one run. */
export interface HeadlessRun {
  /** Null leaves it to the agent. */
  model: string | null;
  /** Added to the agent's own system prompt. */
  rolePrompt: string;
  resultSchema: object;
  /** Permission rules, such as `Bash(make:*)`. Commands that only read need none. */
  allow: string[];
  /** Commands that it may run, with further arguments. */
  commands: string[];
  deniedCommands: string[];
  /** The shell that those commands are written for. */
  shell: string;
  /** Null for a role that may write nothing. Paths are relative to the working folder. */
  writes: { except: string[]; buildFolder: string } | null;
  /** A command line that gets each shell command before it runs, and may rewrite it. */
  rewriter: string | null;
  /** The folder whose instructions for agents it follows. It can read all of that folder. */
  project: string | null;
  /** Folders that it must not read. */
  hidden: string[];
  mcpServers: Record<string, unknown>;
}

export interface RunPlace {
  /** The working folder. */
  cwd: string;
  /** For what is long or secret. It is deleted after the run. */
  scratch: string;
  /** The file that the run's output is appended to. */
  output: string;
  env: NodeJS.ProcessEnv;
}

/** The arguments after the agent's command, and what it needs added to the environment. */
export interface HeadlessCommand {
  args: string[];
  env: NodeJS.ProcessEnv;
}

export interface HeadlessResult {
  output: unknown;
  failure: string | null;
  /** Set for a failure that another try cannot get past. */
  needs: "login" | "credit" | "model" | undefined;
  rateLimited: boolean;
  resetsAt: number | null;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

/** Runs with nobody at a terminal. The prompt goes to standard input, and the output is read by line. */
export interface Headless {
  /** The files in which a project keeps its instructions for this agent. */
  projectGuides: string[];
  /** Holds a key that the agent would use in place of its login. */
  apiKeyVariable: string;
  defaultModels: Record<Run["role"], string | null>;
  /** Without costs, its quota is kept in tokens. */
  reportsCost: boolean;
  /** Why it cannot keep a role's limits on this machine, with the fix. `command` starts the agent. */
  obstacle?(command: string[]): Promise<string | undefined>;
  /** Throws, with the fix, if it cannot do what `run` asks. */
  prepare(run: HeadlessRun, place: RunPlace): HeadlessCommand;
  /** What one line shows a person. */
  entriesOf(line: string): OutputEntry[];
  /** From the last lines of a run. Undefined if it never got to its result. */
  resultOf(lines: string[]): HeadlessResult | undefined;
  /** The titles of the calls that were refused. */
  refusalsOf(lines: string[]): string[];
}
