import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import type { PastPrompt } from "../../../shared/inbox/history/contract.ts";
import { SEARCHED_CHARACTERS } from "../../../shared/inbox/history/limits.ts";
import { BY_RULE } from "../../../shared/inbox/rules/describe.ts";
import { folded } from "../../../shared/platform/folded.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import type { Session } from "../../../shared/sessions/contract.ts";

type Ending = Pick<PastPrompt, "verdict" | "answer">;

/** A list shows this much of a note. The item has the rest. */
const NOTE_CHARACTERS = 200;

/** The keys of a detail that describe its shape or what was on offer, and would match every search. */
const UNSEARCHED = new Set(["type", "name", "change", "always", "options"]);

function endingBy(decision: Answer["decision"], kind: Item["kind"]): Ending {
  switch (decision) {
    case "allow":
      return { verdict: "allowed", answer: kind === "plan" ? "Approved" : "Allowed" };
    case "always":
      return { verdict: "allowed", answer: "Always allowed" };
    case "deny":
      return { verdict: "denied", answer: kind === "plan" ? "Sent back" : "Denied" };
    default:
      return { verdict: "other", answer: "Answered" };
  }
}

function endingOf({ status, kind, outcome }: Item, ran: boolean | undefined): Ending {
  if (outcome) return endingBy(outcome.answer.decision, kind);
  if (status !== "answered-elsewhere") return { verdict: "none", answer: "Not answered" };
  if (kind === "gate") return { verdict: "other", answer: "Released elsewhere" };
  const isUntold = ran === undefined || (ran && kind === "question");
  const { verdict, answer } = endingBy(isUntold ? undefined : ran ? "allow" : "deny", kind);
  return { verdict, answer: `${answer} in the terminal` };
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || !value) return [];
  const entries = Object.entries(value).slice(0, SEARCHED_CHARACTERS);
  return entries.flatMap(([key, inner]) => (UNSEARCHED.has(key) ? [] : textsIn(inner)));
}

/** What history keeps of an item that has ended. `ran` says, once that is known, whether its call ran. */
export function entryFor(
  item: Item,
  session: Session | undefined,
  ran?: boolean,
): PastPrompt & { words: string } {
  const { id, title, createdAt, endedAt, outcome } = item;
  const { verdict, answer } = endingOf(item, ran);
  const byRule = outcome?.deviceId === BY_RULE;
  const { decision: _decision, ...given } = outcome?.answer ?? {};
  const note = byRule ? "" : textsIn(given).join(", ");
  const facts = {
    title,
    answer: outcome?.delivery === "unconfirmed" ? `${answer}, not confirmed` : answer,
    note: oneLine(note, NOTE_CHARACTERS),
    by: outcome?.deviceName ?? null,
    session: session?.title ?? null,
    cwd: item.kind === "gate" ? item.detail.repo : (session?.cwd ?? null),
  };
  const texts = [...textsIn(facts), byRule ? "rule" : "", ...textsIn(item.detail), note];
  const words = folded(texts.join("\n").slice(0, SEARCHED_CHARACTERS));
  return { id, createdAt, waitedMs: (endedAt ?? createdAt) - createdAt, verdict, byRule, ...facts, words };
}
