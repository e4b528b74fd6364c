import { blockedGate } from "../../shared/loop/gates.ts";
import type { LoopEvent } from "../../shared/loop/moves.ts";
import { positionOf, STAGE_NAMES } from "../../shared/loop/stages.ts";
import type { HeadlessResult } from "../agents/headless.ts";
import { BUS, CONFIG_FILE } from "./bus.ts";
import { type LoopConfig, loopConfigOrDefaults } from "./config.ts";
import { fileResult } from "./file-result.ts";
import { commitsSince } from "./git.ts";
import { COMMITTER_MARK } from "./git-fence.ts";
import type { OpenRun } from "./ledger.ts";
import { lastLines, outputPath } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { findBreach } from "./repo-checks.ts";
import { BadOutput } from "./results.ts";
import type { RoleAgent } from "./role-agents.ts";
import { addToRecord, readRecord } from "./rounds.ts";

function fixFor(
  needs: NonNullable<HeadlessResult["needs"]>,
  { keepApiKey }: LoopConfig,
  { label, headless }: RoleAgent,
): string {
  const config = `${BUS}/${CONFIG_FILE}`;
  if (needs === "model") return `The role's model is not available. Set another "model" in ${config}.`;
  if (needs === "credit") return `The account has no credit. Add some, or change "keepApiKey" in ${config}.`;
  return keepApiKey
    ? `Not logged in. "keepApiKey" is on: start pocketdeck with a valid ${headless.apiKeyVariable}, or log in to ${label}.`
    : `Not logged in. Log in to ${label}, or set "keepApiKey": true in ${config} to use ${headless.apiKeyVariable}.`;
}

function eventOf({ core, agents, ledger, files, keeper }: LoopParts, run: OpenRun): LoopEvent | undefined {
  const agent = agents.named(run.agent);
  const { output, needs, failure } = agent.headless.resultOf(lastLines(outputPath(core.home, run.id))) ?? {};
  const config = loopConfigOrDefaults(files.read(CONFIG_FILE));
  if (run.outcome === "failed" && needs)
    return { type: "held", gate: { ...blockedGate(fixFor(needs, config, agent)), evidence: failure ?? "" } };
  if (run.outcome === "failed" || run.outcome === "bad_output")
    return { type: "failed", complaint: String(run.problem) };
  if (run.outcome !== "ok") return undefined;
  try {
    return fileResult(run.stage, { files, baton: keeper.known, config, output });
  } catch (error) {
    if (!(error instanceof BadOutput)) throw error;
    ledger.update(run.id, { outcome: "bad_output", problem: error.message });
    return { type: "failed", complaint: error.message };
  }
}

/** Called for every outcome, since a run's commits remain even after a gate or a crash. */
async function recordCommits({ files }: LoopParts, run: OpenRun): Promise<void> {
  const byRole = ["--fixed-strings", `--committer=${COMMITTER_MARK} <`];
  const made = await commitsSince(files.repo, run.open.before.head, ...byRole);
  const { commits } = readRecord(files, run);
  const added = made.filter(({ hash }) => !commits.some((known) => known.hash === hash));
  if (added.length) addToRecord(files, run, { commits: [...commits, ...added] });
}

/** Checks what an ended run did, and moves the baton by its result. After a crash it is safe to repeat. */
export async function settle(parts: LoopParts, run: OpenRun): Promise<void> {
  const { ledger, files, copy, keeper } = parts;
  await copy.restoreMissing();
  const [breach] = await Promise.all([
    findBreach(files.repo, run.role, run.open.before).catch(() => "the repo became unreadable to git"),
    run.role === "impl" ? recordCommits(parts, run) : undefined,
  ]);
  const problem =
    breach &&
    `During the ${STAGE_NAMES[run.stage]}, ${breach}. A role may not do that, so its result was not used. If it was you, try again.`;
  if (problem) ledger.update(run.id, { outcome: "broke_rule", problem });
  if (positionOf(keeper.current()) === run.open.position) {
    const event = problem ? ({ type: "held", gate: blockedGate(problem) } as const) : eventOf(parts, run);
    if (event) keeper.move(event);
  }
  // Check for edits now: a later write would reset a file's change time, and hide that the run changed it.
  keeper.review();
  ledger.update(run.id, { open: null });
}
