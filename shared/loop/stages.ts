import type { Baton, Stage } from "./baton.ts";

export const STAGE_NAMES = {
  design_requested: "design",
  impl_requested: "implementation",
  recount_requested: "recount",
  review_requested: "review",
} as const satisfies Record<Stage, string>;

export const OWNER_NAMES = { design: "Designer", impl: "Implementer", human: "You" } as const;

/** The stage that should run now, if any. */
export function dueStage({ owner, state, paused }: Baton): Stage | undefined {
  return owner === "human" || state === "done" || paused ? undefined : state;
}

/** Names one try at one stage. A result counts only while the baton is where its run began. */
export function positionOf({ ticket, round, state, owner, complaint }: Baton): string {
  return [ticket, round, state, owner, complaint ? "retry" : "first"].join("/");
}
