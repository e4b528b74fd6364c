import type { Answer, Item, ItemOf, Question } from "../../shared/inbox/contract.ts";
import { formProblem } from "../../shared/inbox/form.ts";
import { chosenOption } from "../../shared/inbox/role-needed.ts";

function questionsProblem(questions: Question[], answers: Answer["answers"]): string | undefined {
  if (answers?.length !== questions.length)
    return `Send "answers", one for each of the ${questions.length} questions.`;
  for (const [at, { options, multiple }] of questions.entries()) {
    const { picked = [], text } = answers[at] ?? {};
    const count = picked.length + (text ? 1 : 0);
    const known = new Set(picked.filter((label) => options.some((option) => option.label === label)));
    if (known.size < picked.length) return `Question ${at + 1}: pick only among its options, each once.`;
    if (count === 0) return `Question ${at + 1} has no answer.`;
    if (count > 1 && !multiple) return `Question ${at + 1} takes one answer.`;
  }
  return undefined;
}

function replyProblem({ decision, message, answers }: Answer): string | undefined {
  const fits = !answers && (message ? !decision : decision === "dismiss");
  return fits ? undefined : 'Send a "message", or the decision "dismiss".';
}

function planProblem(
  { detail, path }: ItemOf<"plan">,
  { decision, mode, message }: Answer,
): string | undefined {
  if (decision !== "allow" && decision !== "deny") return 'Send a "decision": allow or deny.';
  if (decision === "allow" && message && !detail.markdown)
    return "This plan's text is not known, so a note cannot be added to it. Approve it without one.";
  if (!mode) return undefined;
  if (decision === "deny" || path !== "direct")
    return 'This answer cannot set a mode. Send it without "mode".';
  const names = detail.modes?.map(({ name }) => name) ?? [];
  return names.includes(mode) ? undefined : `The "mode" is one of: ${names.join(", ")}.`;
}

/** Why an answer does not fit an item, if it does not. */
export function answerProblem(item: Item, answer: Answer): string | undefined {
  const { decision, message } = answer;
  // The role check and the audit log look at only one of the two, so the other could slip past them.
  if (answer.option !== undefined && decision) return 'Send a "decision" or an "option", not both.';
  if (answer.option !== undefined && item.kind !== "gate" && item.kind !== "dialog")
    return 'Only a dialog or a gate takes an "option".';
  if (answer.mode && item.kind !== "plan") return 'Only a plan takes a "mode".';
  if (answer.values && item.kind !== "form") return 'Only a form takes "values".';
  if (item.kind === "gate") return answer.option ? undefined : 'Send the label of an "option" of this gate.';
  if (answer.files?.length) return "Only a gate takes files. Answer without them.";
  if (item.kind === "reply") return replyProblem(answer);
  if (decision === "dismiss") return "Only a reply can be dismissed.";
  if (message && item.path === "screen") return "A note cannot reach this request. Answer without one.";
  if (message && decision !== "deny" && item.kind !== "plan")
    return 'A message goes only with the decision "deny".';
  switch (item.kind) {
    case "permission":
      if (decision === "always" && !item.detail.always)
        return "There is no rule to save for this. Allow it once.";
      return decision ? undefined : 'Send a "decision": allow, always or deny.';
    case "plan":
      return planProblem(item, answer);
    case "form":
      if (answer.values && !decision) return formProblem(item.detail.fields, answer.values);
      return decision === "deny" && !answer.values && !message
        ? undefined
        : 'Send "values", or only the decision "deny".';
    case "question":
      return decision === "deny" ? undefined : questionsProblem(item.detail.questions, answer.answers);
    case "dialog":
      return item.path === "none" || chosenOption(item.detail.options, answer)
        ? undefined
        : 'Send the label of an "option" of this dialog.';
  }
}
