// What a role may do in its run.

import { cpSync, mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Baton, Stage } from "../../shared/loop/baton.ts";
import { ROLE_AT } from "../../shared/loop/role-at.ts";
import type { HeadlessRun } from "../agents/headless.ts";
import { childEnvironment } from "../platform/programs.ts";
import { BATON_FILE, BUS, busPath, CONFIG_FILE, PROMPT_FILES } from "./bus.ts";
import { type LoopConfig, taskCommands } from "./config.ts";
import { resultSchema } from "./results.ts";
import { readRecord } from "./rounds.ts";
import { RUN_VARIABLE } from "./run-variable.ts";
import { BUILD_VARIABLE, taskShell, writeTaskScripts } from "./task-scripts.ts";
import { PROMPT_TEMPLATES } from "./templates.ts";
import type { TrustedFiles } from "./trusted-files.ts";

const NEVER = ["git push", "git merge", "git pull", "git rebase", "gh pr merge", "pocketdeck"];
const COMMITTING = ["git add", "git commit", "git mv", "git rm", "git restore"];
const RUNNERS_OWN = [BATON_FILE, CONFIG_FILE, ".gitignore", "prompts/**", "tickets/**", "set-aside/**"];

export function roleSettings(config: LoopConfig, stage: Stage): LoopConfig["implementer"] {
  return ROLE_AT[stage] === "impl" ? config.implementer : config.designer;
}

export function describeRole(
  files: TrustedFiles,
  config: LoopConfig,
  stage: Stage,
  scratch: string,
  { model, hidden }: Pick<HeadlessRun, "model" | "hidden">,
): HeadlessRun {
  const role = ROLE_AT[stage];
  const { allow, mcpServers } = roleSettings(config, stage);
  const reader: HeadlessRun = {
    model,
    allow,
    mcpServers,
    rolePrompt: files.read(PROMPT_FILES[role]) ?? PROMPT_TEMPLATES[role],
    resultSchema: resultSchema(stage),
    commands: [],
    deniedCommands: NEVER,
    shell: taskShell(),
    hidden,
    writes: null,
    rewriter: null,
    project: files.repo,
  };
  if (stage === "recount_requested")
    return { ...reader, allow: config.designer.recountAllow, mcpServers: {}, project: null };
  if (role === "design") return reader;
  const tasks = taskCommands(config).map(([, command]) => command);
  const buildFolder = resolve(files.repo, config.buildDir);
  const { scripts, rewriter } = writeTaskScripts(tasks, buildFolder, scratch);
  const commands = [...COMMITTING, "set -o pipefail", ...tasks, ...scripts];
  const except = RUNNERS_OWN.map((path) => `${BUS}/${path}`);
  return { ...reader, commands, rewriter, writes: { except, buildFolder } };
}

/**
 * Makes ready the folder that a role works in. The recount gets one with only the raw data: in the
 * repo, `grep -r` reads past any deny rule, and an agent puts recent commits in the prompt.
 */
export function prepareFolder(
  files: TrustedFiles,
  baton: Baton,
  config: LoopConfig,
  scratch: string,
): string {
  if (baton.state === "impl_requested") mkdirSync(resolve(files.repo, config.buildDir), { recursive: true });
  if (baton.state !== "recount_requested") return files.repo;
  const folder = join(scratch, "data");
  mkdirSync(folder);
  for (const path of readRecord(files, baton).data)
    cpSync(busPath(files.repo, path), join(folder, basename(path)));
  return folder;
}

export function roleEnvironment(
  removedVariables: string[],
  repo: string,
  config: LoopConfig,
  runId: string,
  scratch: string,
): NodeJS.ProcessEnv {
  return {
    ...childEnvironment(),
    ...Object.fromEntries(removedVariables.map((name) => [name, undefined])),
    [RUN_VARIABLE]: runId,
    POCKETDECK_IGNORE: "1",
    // So that a `pocketdeck` command run by the role finds no server.
    POCKETDECK_HOME: scratch,
    [BUILD_VARIABLE]: resolve(repo, config.buildDir),
    // Without this, `git status` would write the index.
    GIT_OPTIONAL_LOCKS: "0",
  };
}
