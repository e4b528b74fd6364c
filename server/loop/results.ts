// What each run must return. The descriptions are read by the model.
import { z } from "zod";
import type { Stage } from "../../shared/loop/baton.ts";
import { MAX_DOCUMENT_CHARACTERS, MAX_FIGURES, MAX_LIST_LENGTH } from "../../shared/loop/limits.ts";

const MAX_LINE_CHARACTERS = 4000;
const line = (about: string): z.ZodString =>
  z.string().trim().min(1).max(MAX_LINE_CHARACTERS).describe(about);
const markdown = (about: string): z.ZodString =>
  z.string().trim().min(1).max(MAX_DOCUMENT_CHARACTERS).describe(`${about}, in Markdown`);

const Decision = z
  .object({
    question: line("What the person must decide, clear to someone who sees only this on a phone"),
    options: z
      .array(z.object({ label: line("A few words"), cost: line("What choosing it costs") }))
      .min(2)
      .max(MAX_LIST_LENGTH)
      .refine(
        (all) => new Set(all.map(({ label }) => label.toLowerCase())).size === all.length,
        "labels must differ",
      ),
    recommendation: line("Which option you would take, and why"),
  })
  .describe("Send this alone, in place of the other fields, when only the person can decide how to go on");

export const Interruption = z.object({
  decision: Decision.optional(),
  blocked: line("Send this alone when something outside your reach stops the work: the cause").optional(),
});

export const Design = z.object({
  instruction: markdown("What the implementer is to do"),
  criteria: z.array(line("One checkable acceptance criterion")).min(1).max(MAX_FIGURES),
});

const Figure = z.object({ name: line("What was measured"), value: line("The value, with its unit") });

export const Report = z.object({
  report: markdown("What you did"),
  conclusion: line("Your conclusion"),
  criteria: z.enum(["met", "not_met"]).describe("Whether all acceptance criteria are met"),
  figures: z
    .array(
      Figure.extend({
        data: z.array(line("The path of a file of raw data behind it")).min(1).max(MAX_LIST_LENGTH),
      }),
    )
    .min(1)
    .max(MAX_FIGURES),
});
export type Report = z.infer<typeof Report>;

export const Recount = z.object({
  recount: markdown("How you counted, and what the data shows for each criterion"),
  criteria: z
    .enum(["met", "not_met", "cannot_tell"])
    .describe("Whether the data shows that all criteria are met"),
  figures: z.array(Figure).max(MAX_FIGURES),
});

export const Review = z.object({
  review: markdown("Your review"),
  verdict: z.enum(["accept", "revise"]),
  overturned: z.boolean().describe("Whether your recount contradicts the implementer's conclusion"),
  deviceCheck: z
    .object({
      question: line("What the check is to show"),
      input: line("Which input to give"),
      screen: line("Which screen to watch"),
      log: line("Which log to collect"),
      saveTo: line("Where to save it"),
    })
    .optional()
    .describe("With accept only: a check that only a person can make, which must pass first"),
});

const WORK = {
  design_requested: Design,
  impl_requested: Report,
  recount_requested: Recount,
  review_requested: Review,
};

/**
 * The model's API takes no union at a schema's top level, so a result's completeness is checked afterwards.
 */
export function resultSchema(stage: Stage): object {
  const work: z.ZodObject = WORK[stage];
  const schema = stage === "recount_requested" ? work : work.partial().extend(Interruption.shape);
  return z.toJSONSchema(schema, { target: "draft-7" });
}

/** A role's result that cannot be used. The role is run again, and is told this message. */
export class BadOutput extends Error {}

export function parseResult<Schema extends z.ZodType>(schema: Schema, output: unknown): z.output<Schema> {
  if (output === undefined) throw new BadOutput("The run ended without a structured result.");
  const result = schema.safeParse(output);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 10)
    .map(({ path, message }) => `"${path.join(".")}": ${message}`);
  throw new BadOutput(`The result does not fit. ${problems.join("; ")}.`);
}
