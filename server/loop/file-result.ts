// Turns a role's result into the round's documents, and into the event that moves the baton.
import type { Baton, Gate, Stage } from "../../shared/loop/baton.ts";
import { blockedGate } from "../../shared/loop/gates.ts";
import type { RunEvent } from "../../shared/loop/moves.ts";
import { bullets, findingCriterion } from "./briefs.ts";
import { BUS, roundFile } from "./bus.ts";
import type { LoopConfig } from "./config.ts";
import { keepRawData } from "./raw-data.ts";
import { BadOutput, Design, Interruption, parseResult, Recount, Report, Review } from "./results.ts";
import { addToRecord, readRecord } from "./rounds.ts";
import type { TrustedFiles } from "./trusted-files.ts";

export interface Filing {
  files: TrustedFiles;
  baton: Baton;
  config: LoopConfig;
  output: unknown;
}

const CRITERIA = {
  met: "Criteria met.",
  not_met: "Criteria not met.",
  cannot_tell: "The data does not tell.",
};

const VERDICTS = { accept: "Accepted.", revise: "To be revised.", check: "To be checked on the device." };

function writeDocument({ files, baton }: Filing, name: string, ...parts: string[]): void {
  files.write(roundFile(baton, name), `${parts.filter(Boolean).join("\n\n")}\n`);
}

function fileDesign(filing: Filing): RunEvent {
  const { instruction, criteria } = parseResult(Design, filing.output);
  // The person's findings are added here, so that the designer cannot leave one out.
  const findings = filing.baton.findings.map(findingCriterion);
  writeDocument(
    filing,
    "instruction.md",
    instruction,
    "## Acceptance criteria",
    [bullets(criteria), ...findings].join("\n"),
  );
  return { type: "finished" };
}

function fileReport(filing: Filing): RunEvent {
  const { files, baton, config } = filing;
  const result = parseResult(Report, filing.output);
  const kept = keepRawData(files.repo, config.buildDir, baton, result);
  const figures = result.figures.map(
    ({ name, value, data }) =>
      `${name}: ${value} (${data.map((path) => `\`${BUS}/${kept.get(path)}\``).join(", ")})`,
  );
  const conclusion = `${CRITERIA[result.criteria]} ${result.conclusion}`;
  writeDocument(
    filing,
    "report.md",
    result.report,
    "## Figures",
    bullets(figures),
    "## Conclusion",
    conclusion,
  );
  addToRecord(files, baton, { data: [...kept.values()], claimed: result.criteria });
  return { type: "finished" };
}

function fileRecount(filing: Filing): RunEvent {
  const { recount, figures, criteria } = parseResult(Recount, filing.output);
  const counted = bullets(figures.map(({ name, value }) => `${name}: ${value}`));
  writeDocument(filing, "recount.md", recount, counted, "## Conclusion", CRITERIA[criteria]);
  addToRecord(filing.files, filing.baton, { recounted: criteria });
  return { type: "finished" };
}

function fileReview(filing: Filing): RunEvent {
  const { files, baton, config } = filing;
  const { review, verdict, deviceCheck, ...result } = parseResult(Review, filing.output);
  const accepted = verdict === "accept";
  if (deviceCheck && !accepted) throw new BadOutput('A device check goes only with the verdict "accept".');
  const { claimed, recounted } = readRecord(files, baton);
  const overturned = result.overturned || (claimed === "met" && recounted === "not_met" && !accepted);
  const standing = accepted && (deviceCheck || baton.checks.length) ? "check" : verdict;
  const summary = `${VERDICTS[standing]}${overturned ? " The conclusion was overturned." : ""}`;
  writeDocument(filing, "review.md", review, "## Verdict", summary);
  addToRecord(files, baton, { verdict: standing, overturned });
  const event = { type: "reviewed", accepted, overturned, maxRounds: config.maxRounds } as const;
  if (!deviceCheck) return event;
  const { question, ...steps } = deviceCheck;
  return { ...event, check: { question, steps, failed: false } };
}

function gateAskedFor(output: unknown): Gate | undefined {
  const { decision, blocked } = parseResult(Interruption, output);
  if (!decision) return blocked ? blockedGate(blocked) : undefined;
  const options = decision.options.map((option) => ({ ...option, effect: "continue" as const }));
  return { kind: "decision", ...decision, options };
}

const FILERS = {
  design_requested: fileDesign,
  impl_requested: fileReport,
  recount_requested: fileRecount,
  review_requested: fileReview,
};

/** Safe to repeat. Throws `BadOutput`. */
export function fileResult(stage: Stage, filing: Filing): RunEvent {
  const gate = gateAskedFor(filing.output);
  return gate ? { type: "asked", gate } : FILERS[stage](filing);
}
