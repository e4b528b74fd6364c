import { counted } from "../../../../shared/platform/counted.ts";
import type { CallAct, EntryOf } from "../../../../shared/sessions/conversation/contract.ts";

type Call = EntryOf<"call">;

/** "Read 6 files, edited 2, ran the tests". Only a call that has succeeded counts as done. */
export function describeCalls(
  calls: Call[],
  resultOf: (callId: string) => { failed: boolean } | undefined,
): string {
  const done = calls.filter(({ callId }) => resultOf(callId)?.failed === false);
  const count = (type: CallAct["type"]): number =>
    new Set(done.flatMap(({ act, callId }) => (act?.type === type ? (act.path ?? callId) : []))).size;
  const phrase = (type: CallAct["type"], verb: string, noun: string): string =>
    count(type) ? `${verb} ${counted(count(type), noun)}` : "";
  const line = [
    phrase("read", "read", "file"),
    count("read") && count("write") ? `edited ${count("write")}` : phrase("write", "edited", "file"),
    count("test") && "ran the tests",
    phrase("command", "ran", "command"),
    count("search") && `searched ${count("search") === 1 ? "once" : `${count("search")} times`}`,
    phrase("fetch", "fetched", "page"),
    phrase("subagent", "started", "subagent"),
    phrase("other", "made", "tool call"),
  ]
    .filter(Boolean)
    .join(", ");
  return line ? line.charAt(0).toUpperCase() + line.slice(1) : counted(calls.length, "tool call");
}
