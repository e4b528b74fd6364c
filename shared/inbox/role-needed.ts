import type { Role } from "../roles.ts";
import type { Answer, Card, DialogOption } from "./contract.ts";

const PASSING: DialogOption["meaning"][] = ["allow", "deny", "pick"];

/** The dialog's option that an answer names, by its label or by its meaning. */
export function chosenOption(options: DialogOption[], answer: Answer): DialogOption | undefined {
  if (answer.option !== undefined) return options.find(({ label }) => label === answer.option);
  return options.find(({ meaning }) => (meaning === "grant" ? "allow" : meaning) === answer.decision);
}

/** Text to an agent is a command, and a lasting grant outlives the prompt: both need `full`. */
export function roleNeeded(card: Card, answer: Answer): Role {
  if (answer.message || answer.files?.length || answer.decision === "always") return "full";
  if (answer.answers?.some(({ text }) => text)) return "full";
  const option = card.kind === "dialog" && chosenOption(card.detail.options, answer);
  return option && !PASSING.includes(option.meaning) ? "full" : "approve";
}
