import type { Answer, Item } from "../../shared/inbox/contract.ts";
import { visibleText } from "../../shared/visible-text.ts";
import type { Tone } from "../ui/notice.tsx";

export interface Ending {
  tone: Tone;
  title: string;
  detail: string;
}

function verb(kind: Item["kind"], { decision, option }: Answer): string {
  if (option !== undefined) return `Answered “${visibleText(option)}”`;
  if (decision === undefined) return "Answered";
  if (kind === "plan") return decision === "deny" ? "Sent back" : "Approved";
  if (kind === "question") return "Declined";
  return { allow: "Allowed", always: "Always allowed", deny: "Denied" }[decision];
}

/** What became of an item, told to the device `deviceId`, whose last answer to it, if any, was `tried`. */
export function describeEnding(item: Item, deviceId: string | undefined, tried?: Answer): Ending | undefined {
  if (item.status === "pending") return undefined;
  const missed = (title: string, detail: string): Ending =>
    tried
      ? { tone: "waiting", title, detail: "Your answer was not used." }
      : { tone: "neutral", title, detail };
  if (item.status === "answered-elsewhere")
    return missed("Answered in the terminal", "Nothing is left to do.");
  if (!item.outcome) return missed("This prompt is gone", "Its session ended or moved on.");

  const { answer, delivery, deviceName } = item.outcome;
  const isOwn = item.outcome.deviceId === deviceId;
  const title = verb(item.kind, answer) + (isOwn ? "" : ` on ${deviceName}`);
  if (delivery === "unconfirmed") {
    const detail = "It was sent, but no sign came that Claude Code took it. Check the session.";
    return { tone: "waiting", title: `${title}, not confirmed`, detail };
  }
  if (!isOwn) return missed(title, "Another device answered.");
  if (tried && verb(item.kind, tried) !== title) {
    return {
      tone: "waiting",
      title,
      detail: "Your first answer had already arrived. The later one was not used.",
    };
  }
  if (delivery === "sending")
    return { tone: "neutral", title: "Sending…", detail: "Waiting for Claude Code." };
  return { tone: "good", title, detail: "Claude Code took your answer." };
}
