import type { Effect } from "../../../../shared/inbox/rules/contract.ts";
import type { Tone } from "../../../ui/notice.tsx";

/** In the order in which they win. */
export const EFFECTS: Record<Effect, { name: string; done: string; tone: Tone }> = {
  deny: { name: "Deny", done: "Denied", tone: "bad" },
  ask: { name: "Ask", done: "Asked", tone: "waiting" },
  allow: { name: "Allow", done: "Allowed", tone: "good" },
};

export const EFFECT_ORDER = Object.keys(EFFECTS) as Effect[];
