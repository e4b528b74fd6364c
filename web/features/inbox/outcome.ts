import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import { BY_RULE } from "../../../shared/inbox/rules/describe.ts";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { NO_DEVICE } from "../../../shared/loop/gates.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Tone } from "../../ui/notice.tsx";

export interface Ending {
  tone: Tone;
  title: string;
  detail: string;
}

const REQUEST_WORDS = {
  elsewhere: "Answered in the terminal",
  gone: ["This request is gone", "Its session ended or moved on."],
  check: "the session",
} as const;

const GATE_WORDS = {
  elsewhere: "Released outside the inbox",
  gone: ["This gate is gone", "The loop has changed since."],
  check: "the loop",
} as const;

const REPLY_WORDS = {
  ...REQUEST_WORDS,
  elsewhere: "The session has gone on",
  gone: ["This reply is past", "Its session has ended, or has replied again."],
} as const;

function verb(kind: Item["kind"], { decision, option }: Answer): string {
  if (option !== undefined) return `Answered “${visibleText(option)}”`;
  if (decision === undefined) return kind === "reply" ? "Sent" : "Answered";
  if (decision === "dismiss") return "Dismissed";
  if (kind === "plan") return decision === "deny" ? "Sent back" : "Approved";
  if (kind === "question" || kind === "form") return "Declined";
  return { allow: "Allowed", always: "Always allowed", deny: "Denied" }[decision];
}

/** What became of an item, told to the device `deviceId`, whose last answer to it, if any, was `tried`. */
export function describeEnding(
  item: LiveItem,
  agent: string,
  deviceId: string | undefined,
  tried?: Answer,
): Ending | undefined {
  if (item.status === "pending") return undefined;
  const { elsewhere, gone, check } =
    item.kind === "gate" ? GATE_WORDS : item.kind === "reply" ? REPLY_WORDS : REQUEST_WORDS;
  const taker = item.kind === "gate" ? "pocketdeck" : agent;
  const missed = (title: string, detail: string): Ending =>
    tried
      ? { tone: "waiting", title, detail: "Your answer was not used." }
      : { tone: "neutral", title, detail };
  if (item.status === "answered-elsewhere") return missed(elsewhere, "Nothing is left to do.");
  if (!item.outcome) return missed(gone[0], gone[1]);

  const { answer, delivery, deviceName } = item.outcome;
  if (item.outcome.deviceId === NO_DEVICE)
    return missed(`${verb(item.kind, answer)} by ${deviceName}`, "Nothing is left to do.");
  const isOwn = item.outcome.deviceId === deviceId;
  const byRule = item.outcome.deviceId === BY_RULE;
  const title = verb(item.kind, answer) + (isOwn ? "" : byRule ? " by a rule" : ` on ${deviceName}`);
  if (delivery === "unconfirmed") {
    const detail = `It was sent, but no sign came that it was taken. Check ${check}.`;
    return { tone: "waiting", title: `${title}, not confirmed`, detail };
  }
  if (!isOwn) return missed(title, byRule ? deviceName : "Another device answered.");
  if (tried && verb(item.kind, tried) !== title) {
    return {
      tone: "waiting",
      title,
      detail: "Your first answer had already arrived. The later one was not used.",
    };
  }
  if (delivery === "sending")
    return { tone: "neutral", title: "Sending…", detail: `${taker} has not taken it yet.` };
  if (answer.decision === "dismiss") return { tone: "neutral", title, detail: "Nothing was sent." };
  return { tone: "good", title, detail: `${taker} took your answer.` };
}
