import type { Role } from "../platform/roles.ts";
import type { Answer, Card, DialogOption } from "./contract.ts";
import type { FormField } from "./form.ts";

const PASSING: DialogOption["meaning"][] = ["allow", "deny", "pick"];

/** The dialog's option that an answer names, by its label or by its meaning. */
export function chosenOption<Option extends DialogOption>(
  options: Option[],
  answer: Answer,
): Option | undefined {
  if (answer.option !== undefined) return options.find(({ label }) => label === answer.option);
  return options.find(({ meaning }) => (meaning === "grant" ? "allow" : meaning) === answer.decision);
}

/** Text to an agent is a command, and a lasting grant outlives the request: both need `full`. */
export function roleNeeded(card: Card, answer: Answer): Role {
  if (answer.message || answer.files?.length || answer.decision === "always") return "full";
  if (answer.answers?.some(({ text }) => text)) return "full";
  if (card.kind === "plan" && answer.mode && answer.mode !== card.detail.mode) return "full";
  if (card.kind === "form") {
    const isTyped = ({ name, type, options }: FormField): boolean =>
      answer.values?.[name] !== undefined && type !== "boolean" && !options.length;
    return card.detail.fields.some(isTyped) ? "full" : "approve";
  }
  const option = card.kind === "dialog" && chosenOption(card.detail.options, answer);
  return option && !PASSING.includes(option.meaning) ? "full" : "approve";
}
