import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AppError } from "../../shared/errors.ts";
import type { Baton, Stage } from "../../shared/loop/baton.ts";
import { MAX_TICKET_BYTES } from "../../shared/loop/limits.ts";
import { ROLE_AT } from "../../shared/loop/role-at.ts";
import { positionOf } from "../../shared/loop/stages.ts";
import { newId } from "../platform/ids.ts";
import { startClockNow, startMark } from "../platform/processes.ts";
import { findUserProgram } from "../platform/programs.ts";
import { ProjectFiles, unlessBlocked } from "../platform/project-files.ts";
import { ActiveRun } from "./active-run.ts";
import { writeBrief } from "./briefs.ts";
import { BUS, GUIDE_FILE, roundFile, ticketFile } from "./bus.ts";
import type { LoopConfig } from "./config.ts";
import { git } from "./git.ts";
import { prepareGitFence } from "./git-fence.ts";
import { outputPath, prepareOutputFolder } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { snapshotRepo } from "./repo-checks.ts";
import type { RoleAgent } from "./role-agents.ts";
import { describeRole, prepareFolder, roleEnvironment, roleSettings } from "./role-setup.ts";
import { addToRecord, readRecord } from "./rounds.ts";
import { NICENESS } from "./run-processes.ts";

// The paths of the agents' programs, cached because asking a login shell would delay each run.
const found = new Map<string, string>();

/** The command that starts the agent. Throws, with the fix, if it cannot play a role here. */
async function commandOf({ launching, headless }: RoleAgent): Promise<string[]> {
  const [name = "", ...leading] = launching.command;
  const known = found.get(name);
  const program = known && existsSync(known) ? known : await findUserProgram(name);
  if (!program) throw new Error(`${name} was not found. ${launching.howToInstall}`);
  found.set(name, program);
  const obstacle = await headless.obstacle?.([program, ...leading]);
  if (obstacle) throw new Error(obstacle);
  return [program, ...leading];
}

/** Where the implementer's words are: its files, its commits, and the output of its run. */
async function hiddenFromRecount(
  { core, files: { repo } }: LoopParts,
  config: LoopConfig,
): Promise<string[]> {
  const inRepo = [".", await git(repo, "rev-parse", "--git-common-dir"), config.buildDir];
  return [...inRepo.map((path) => resolve(repo, path)), core.home];
}

async function readGuides(repo: string, paths: string[]): Promise<string> {
  const project = new ProjectFiles(repo);
  const read = (path: string) => project.read(join(repo, path), MAX_TICKET_BYTES).catch(unlessBlocked);
  return (await Promise.all(paths.map(read))).filter(Boolean).join("\n\n");
}

/** Does the slow preparation, and returns a synchronous function that starts the role. */
export async function prepareRun(
  parts: LoopParts,
  baton: Baton,
  stage: Stage,
  config: LoopConfig,
): Promise<() => ActiveRun> {
  const { id: loopId, agents, core, files, copy, ledger } = parts;
  const role = ROLE_AT[stage];
  const agent = agents.of(config, role);
  const { headless } = agent;
  const model = agents.modelOf(config, role);
  const [command, hidden, before, fence, guides] = await Promise.all([
    commandOf(agent),
    stage === "recount_requested" ? hiddenFromRecount(parts, config) : [],
    snapshotRepo(files.repo, role),
    prepareGitFence(files.repo),
    role === "impl" ? readGuides(files.repo, agents.of(config, "design").headless.projectGuides) : "",
    copy.update(),
  ]);
  if (!files.read(ticketFile(baton))?.trim())
    throw new AppError(
      "bad_loop_file",
      `${BUS}/${ticketFile(baton)} is missing or empty. Write the ticket there.`,
    );

  return () => {
    const isFirstTry = role === "impl" && readRecord(files, baton).base === undefined;
    // Every role writes the record, so that the round is listed from its first run on.
    addToRecord(files, baton, isFirstTry ? { base: before.head } : {});
    // Copied now for the recount, which must not see what the implementer later writes in those files.
    if (isFirstTry && guides) files.write(roundFile(baton, GUIDE_FILE), guides);
    prepareOutputFolder(core.home);
    const { timeLimitMinutes } = roleSettings(config, stage);
    const scratch = mkdtempSync(join(tmpdir(), "pocketdeck-run-"));
    const startedAt = Date.now();
    const open = {
      position: positionOf(baton),
      deadline: startedAt + timeLimitMinutes * 60_000,
      before,
      scratch,
      bornAt: startClockNow(),
    };
    // Written first: a process with no row could be neither found nor ended after a crash.
    const run = ledger.add({
      id: newId(),
      loopId,
      ticket: String(baton.ticket),
      round: baton.round,
      role,
      stage,
      agent: agent.name,
      model: model ?? "default",
      startedAt,
      open,
    });
    const brief = join(scratch, "brief.md");
    const opened: number[] = [];
    let child: ChildProcess;
    try {
      writeFileSync(brief, writeBrief(files, baton, stage, config));
      const keys = agents.apiKeyVariables.filter(
        (name) => !config.keepApiKey || name !== headless.apiKeyVariable,
      );
      const place = {
        cwd: prepareFolder(files, baton, config, scratch),
        scratch,
        output: outputPath(core.home, run.id),
        env: { ...roleEnvironment(keys, files.repo, config, run.id, scratch), ...fence(scratch) },
      };
      opened.push(openSync(brief, "r"), openSync(place.output, "a", 0o600));
      const { args, env } = headless.prepare(
        describeRole(files, config, stage, scratch, { model, hidden }),
        place,
      );
      child = spawn("/usr/bin/nice", ["-n", String(NICENESS), ...command, ...args], {
        cwd: place.cwd,
        env: { ...place.env, ...env },
        detached: true,
        stdio: [opened[0], opened[1], opened[1]],
      });
    } catch (error) {
      ledger.update(run.id, { endedAt: Date.now(), outcome: "failed", problem: String(error), open: null });
      rmSync(scratch, { recursive: true, force: true });
      throw error;
    } finally {
      for (const descriptor of opened) closeSync(descriptor);
    }
    const pid = child.pid ?? null;
    const started = { pid, open: { ...open, startMark: pid ? startMark(pid) : undefined } };
    ledger.update(run.id, started);
    return new ActiveRun(parts, { ...run, ...started }, child);
  };
}
