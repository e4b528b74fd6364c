// What each run is told, beside its role's editable prompt.
import type { Baton, Stage } from "../../shared/loop/baton.ts";
import { STAGE_NAMES } from "../../shared/loop/stages.ts";
import { BUS, CONFIG_FILE, GUIDE_FILE, PROMPT_FILES, roundFile, ticketFile } from "./bus.ts";
import { type LoopConfig, taskCommands } from "./config.ts";
import { readRecord } from "./rounds.ts";
import type { TrustedFiles } from "./trusted-files.ts";

const TASKS: Record<Stage, string> = {
  design_requested: "Write this round's instruction and its acceptance criteria.",
  impl_requested: "Carry out the instruction, commit, and report with the raw data behind each figure.",
  recount_requested:
    "The working folder holds this round's raw data and nothing else. Work out from it alone whether the criteria are met. You will see the implementer's report afterwards.",
  review_requested:
    "Hold the report against your recount and the commits. Accept the work, or have another round revise it.",
};

/** The documents that a run is shown, by their headings. The recount gets nothing of the implementer's. */
function documentsFor(baton: Baton, stage: Stage): Record<string, string> {
  const ticket = { Ticket: ticketFile(baton) };
  if (stage === "design_requested") {
    const last = { ...baton, round: baton.round - 1 };
    return {
      ...ticket,
      "Last instruction": roundFile(last, "instruction.md"),
      "Last review": roundFile(last, "review.md"),
    };
  }
  const instructed = { ...ticket, Instruction: roundFile(baton, "instruction.md") };
  if (stage === "impl_requested") return instructed;
  if (stage === "recount_requested")
    return { ...instructed, "The repo's instructions": roundFile(baton, GUIDE_FILE) };
  return {
    ...instructed,
    "Your recount": roundFile(baton, "recount.md"),
    Report: roundFile(baton, "report.md"),
  };
}

/** Every file of `_bus` that a run reads or is configured by. */
export function inputsOf(baton: Baton, stage: Stage): string[] {
  const documents = Object.values(documentsFor(baton, stage));
  return [CONFIG_FILE, ...Object.values(PROMPT_FILES), roundFile(baton, "round.json"), ...documents];
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
}

export function findingCriterion(finding: string): string {
  return bullets([`From the person: ${finding}`]);
}

function workshop(config: LoopConfig): string {
  return bullets([
    ...taskCommands(config).map(([purpose, command]) => `${purpose}: ${command}`),
    `Put builds and raw data in ${config.buildDir}. Leave the rest of ${BUS} alone.`,
    `Type each command exactly as it is given. To save its output, add "> FILE 2>&1" or "2>&1 | tee FILE".`,
  ]);
}

export function writeBrief(files: TrustedFiles, baton: Baton, stage: Stage, config: LoopConfig): string {
  const { commits } = readRecord(files, baton);
  const sections = [
    ...Object.entries(documentsFor(baton, stage)).map(([heading, path]) => [heading, files.read(path)]),
    // The recount gets no findings, since one may quote the implementer. The instruction has their criteria.
    ["From the person, and binding", stage !== "recount_requested" && bullets(baton.findings)],
    ["A note from the person, for this run only. It is not an acceptance criterion", bullets(baton.notes)],
    [
      "Device checks that the person will be asked for once you accept. Do not ask for them again",
      stage === "review_requested" && bullets(baton.checks.map(({ question }) => question)),
    ],
    ["Commands", stage === "impl_requested" && workshop(config)],
    [
      "Commits",
      stage === "review_requested" && bullets(commits.map(({ hash, subject }) => `${hash} ${subject}`)),
    ],
    ["Your last try was refused", baton.complaint],
  ];
  return [
    `This run: the ${STAGE_NAMES[stage]} of round ${baton.round}. ${TASKS[stage]}`,
    "An earlier try may have been cut off, so look at what is there. End with the structured result.",
    ...sections
      .filter(([, text]) => text)
      .map(([heading, text]) => `<section title="${heading}">\n${text}\n</section>`),
  ].join("\n\n");
}
