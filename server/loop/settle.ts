import { blockedGate } from "../../shared/loop/gates.ts";
import type { TurnEvent } from "../../shared/loop/moves.ts";
import { positionOf, STAGE_NAMES } from "../../shared/loop/stages.ts";
import { resultOf } from "../claude/headless-output.ts";
import { BATON_FILE, CONFIG_FILE } from "./bus.ts";
import { findBreach } from "./conduct.ts";
import { loopConfigOrDefaults } from "./config.ts";
import { type Filing, fileResult } from "./file-result.ts";
import { commitsSince } from "./git.ts";
import type { OpenRun } from "./ledger.ts";
import { lastLines, outputPath } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { BadOutput } from "./results.ts";
import { readRecord } from "./rounds.ts";

function eventOf(
  { core, ledger, files, keeper }: LoopParts,
  run: OpenRun,
  commits: Filing["commits"],
): TurnEvent | undefined {
  if (run.outcome === "failed" || run.outcome === "bad_output")
    return { type: "failed", complaint: String(run.problem) };
  if (run.outcome !== "ok") return undefined;
  const output = resultOf(lastLines(outputPath(core.home, run.id)))?.output;
  const config = loopConfigOrDefaults(files.read(CONFIG_FILE));
  try {
    return fileResult(run.stage, { files, baton: keeper.known, config, output, commits });
  } catch (error) {
    if (!(error instanceof BadOutput)) throw error;
    ledger.update(run.id, { outcome: "bad_output", problem: error.message });
    return { type: "failed", complaint: error.message };
  }
}

/** Checks what an ended run did, and moves the baton by its result. After a crash it is safe to repeat. */
export async function settle(parts: LoopParts, run: OpenRun): Promise<void> {
  const { ledger, files, keeper } = parts;
  const [breach, commits] = await Promise.all([
    findBreach(files.repo, run.role, run.open.before).catch(() => "the repo became unreadable to git"),
    run.role === "impl" ? commitsSince(files.repo, readRecord(files, run).base) : [],
  ]);
  const problem =
    breach &&
    `During the ${STAGE_NAMES[run.stage]}, ${breach}. A role may not do that, so its result was not used. If it was you, try again.`;
  if (problem) ledger.update(run.id, { outcome: "broke_rule", problem });
  if (positionOf(keeper.current()) === run.open.position) {
    const event = problem
      ? ({ type: "held", gate: blockedGate(problem) } as const)
      : eventOf(parts, run, commits);
    if (event) keeper.move(event);
  }
  // At once: a later touch by anyone would hide when the change was made.
  keeper.review(files.paths().filter((path) => path !== BATON_FILE));
  ledger.update(run.id, { open: null });
}
