import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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
import { prepareGitFence } from "./git-fence.ts";
import { outputPath, prepareOutputFolder } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { snapshotRepo } from "./repo-checks.ts";
import { describeRole, prepareFolder, roleEnvironment, roleSettings } from "./role-setup.ts";
import { addToRecord, readRecord } from "./rounds.ts";
import { NICENESS } from "./run-processes.ts";

// The path of the agent's program, cached because asking a login shell for it would delay each run.
let found: string | undefined;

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
  const { id: loopId, core, files, copy, ledger } = parts;
  const { launching, headless } = parts.agent;
  const role = ROLE_AT[stage];
  const [name = "", ...leading] = launching.command;
  const [program, before, fence, guides] = await Promise.all([
    found && existsSync(found) ? found : findUserProgram(name),
    snapshotRepo(files.repo, role),
    prepareGitFence(files.repo),
    role === "impl" ? readGuides(files.repo, headless.projectGuides) : "",
    copy.update(),
  ]);
  found = program;
  if (!program) throw new Error(`${name} was not found. ${launching.howToInstall}`);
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
    const { model, timeLimitMinutes } = roleSettings(config, stage);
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
      model,
      startedAt,
      open,
    });
    const brief = join(scratch, "brief.md");
    const opened: number[] = [];
    let child: ChildProcess;
    try {
      writeFileSync(brief, writeBrief(files, baton, stage, config));
      opened.push(openSync(brief, "r"), openSync(outputPath(core.home, run.id), "a", 0o600));
      const args = headless.arguments(describeRole(files, config, stage, scratch), scratch);
      child = spawn("/usr/bin/nice", ["-n", String(NICENESS), program, ...leading, ...args], {
        cwd: prepareFolder(files, baton, config, scratch),
        env: { ...roleEnvironment(headless, files.repo, config, run.id, scratch), ...fence(scratch) },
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
