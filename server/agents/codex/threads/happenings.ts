// Turns what a thread's turn does into what happens in its session.
import type { Happening } from "../../session.ts";
import type { Turn, TurnItem } from "./protocol.ts";
import type { Thread } from "./thread.ts";
import { callTitle, title } from "./titles.ts";

export function itemStarted(thread: Thread, item: TurnItem): Happening | undefined {
  if (item.type === "contextCompaction") return { type: "compacting" };
  if (item.type === "userMessage") return prompted(thread, item);
  const named = callTitle(item);
  if (!named) return undefined;
  thread.calls.set(item.id, item);
  thread.turn?.callIds.add(item.id);
  return { type: "tool-started", callId: item.id, title: named };
}

function prompted({ turn }: Thread, { id, content = [] }: TurnItem): Happening | undefined {
  if (turn?.promptId === id) return undefined;
  if (turn) turn.promptId = id;
  return { type: "prompted", text: content.flatMap(({ text }) => text ?? []).join("\n") };
}

export function itemCompleted(thread: Thread, item: TurnItem): Happening | undefined {
  const { turn } = thread;
  thread.calls.delete(item.id);
  // A command left in the background can end long after its turn.
  if (!turn) return undefined;
  if (item.type === "agentMessage") turn.reply = item.text;
  if (item.type === "plan") turn.plan = item.text;
  if (item.type === "userMessage") return prompted(thread, item);
  if (item.type === "contextCompaction") return { type: "compacted", turnGoesOn: true };
  if (!callTitle(item)) return undefined;
  return item.status === "declined"
    ? { type: "batch-ended", callIds: [item.id] }
    : { type: "tool-ran", callId: item.id };
}

/** `heard` is what was gathered of the turn while it ran. */
export function turnEnded({ status, error, items }: Turn, heard: Thread["turn"]): Happening {
  if (status === "interrupted") return { type: "interrupted" };
  if (status === "failed") return { type: "failed", reason: title(error?.message ?? "The turn failed") };
  const reply = items.findLast(({ type }) => type === "agentMessage")?.text ?? heard?.reply ?? null;
  // Compacting on request is a turn too, with no prompt and no reply.
  if (heard && !heard.promptId && reply === null) return { type: "compacted", turnGoesOn: false };
  return { type: "stopped", backgroundTasks: 0, reply };
}
