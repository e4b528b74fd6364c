import type { Card, PermissionDetail } from "../../../../shared/inbox/contract.ts";
import { oneLine } from "../../../../shared/platform/visible-text.ts";
import { MAX_TITLE_CHARACTERS } from "../../../../shared/sessions/limits.ts";
import type { TargetFile } from "../../target-file.ts";
import { MANUAL_MODE, modesOnOffer, PLAN_MODE } from "../screen/modes.ts";
import { type Dialog, RULE } from "../screen/screen.ts";
import { mayHaveReason } from "./ask-reason.ts";
import { fileChangeOf, type Shown } from "./file-change.ts";
import { describeLastingRules } from "./lasting-rules.ts";
import type { ToolCall } from "./tools.ts";
import { describeCall, planOf, questionsOf } from "./tools.ts";

function actionOf(call: ToolCall, file: TargetFile | undefined): Shown {
  const { command, url } = call.input;
  if (call.tool === "Bash" && typeof command === "string") {
    return { action: { type: "command", command }, covers: ["command", "description"] };
  }
  if (call.tool === "WebFetch" && typeof url === "string")
    return { action: { type: "url", url }, covers: ["url"] };
  return fileChangeOf(call, file) ?? { action: { type: "fields" }, covers: [] };
}

/** Every part of the call's input ends up on the card, in its action or in its fields. `file` is from `readTarget`. */
export function cardForCall(call: ToolCall, agent: string | null, file?: TargetFile): Card {
  const title = describeCall(call);
  const questions = questionsOf(call);
  if (questions) return { kind: "question", title, detail: { questions } };
  const markdown = planOf(call);
  if (markdown !== undefined) return { kind: "plan", title, detail: { markdown } };

  const { action, covers, caveats = [] } = actionOf(call, file);
  const { description } = call.input;
  const fields = Object.entries(call.input)
    .filter(([name]) => !covers.includes(name))
    .map(([name, value]) => ({
      name,
      value: typeof value === "string" ? value : JSON.stringify(value, null, 2),
    }));
  const detail: PermissionDetail = {
    tool: call.tool,
    description: covers.includes("description") && typeof description === "string" ? description : null,
    agent,
    action,
    fields: [...fields, ...caveats],
    always: describeLastingRules(call),
  };
  return { kind: "permission", title, detail };
}

/** Adds what the call's own input does not tell. `lastMode` is the last that the session worked in. */
export function withSetting(card: Card, call: ToolCall, cwd: string | null, lastMode: string | null): Card {
  if (card.kind === "permission") {
    const reason = call.guard ? { reason: call.guard } : { reasonUnread: mayHaveReason(call) };
    return { ...card, detail: { ...card.detail, cwd: cwd ?? undefined, ...reason } };
  }
  if (card.kind !== "plan") return card;
  const modes = modesOnOffer(lastMode).filter(({ name }) => name !== PLAN_MODE);
  const mode = modes.find(({ name }) => name === lastMode)?.name ?? MANUAL_MODE;
  return { ...card, detail: { ...card.detail, mode, modes } };
}

/** On the screen path, "always" saves whatever the dialog's own option says. */
export function alwaysOnScreen(dialog: Dialog): PermissionDetail["always"] {
  const label = dialog.options.find(({ meaning }) => meaning === "always")?.label;
  return label ? { rules: [label.replace(/^.*? again for:? /, "")], scope: "in this project" } : null;
}

/** For a dialog that no hook told of. One that is partly out of sight is not offered for answering. */
export function cardForDialog(dialog: Dialog): Card {
  const margin = new RegExp(`^ {0,${Math.max(0, dialog.text.search(/\S/))}}`, "gm");
  const text = dialog.text.replace(margin, "").replace(/([─╌])\1{8,}/g, (rule) => rule.slice(0, 24));
  if (dialog.kind === "tool" && dialog.whole) {
    const subject = dialog.text.split(RULE).at(-2)?.replace(/^\s*│/gm, "");
    const tool = dialog.heading.replace(/ (command)?( ?· .*)?$/, "");
    return {
      kind: "permission",
      title: oneLine(subject ? `${tool}: ${subject}` : tool, MAX_TITLE_CHARACTERS),
      detail: {
        tool,
        description: null,
        agent: null,
        action: { type: "screen", text },
        fields: [],
        always: alwaysOnScreen(dialog),
      },
    };
  }
  const options = dialog.whole ? dialog.options.map(({ position: _position, ...option }) => option) : [];
  const title = dialog.whole ? oneLine(dialog.heading, MAX_TITLE_CHARACTERS) : "A long dialog is open";
  return { kind: "dialog", title, detail: { text, options } };
}
