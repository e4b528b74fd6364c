import { printable } from "./edits.ts";
import { ownerOf, type Reminder } from "./mirror/reminder.ts";
import type { StoredList } from "./store.ts";

/** A list of todos as the mirror shows it. */
export function remindersOf({ id, project, sessionId, steps }: StoredList, appUrl: string): Reminder[] {
  const link = sessionId ? `${appUrl}/sessions/${sessionId}` : `${appUrl}/todos`;
  return steps.map(({ text, status }, index) => ({
    title: printable(`${status === "in_progress" ? "▶ " : ""}[${project}·${id.slice(0, 4)}] ${text}`),
    note: `${ownerOf(id)}#${index + 1}\n${link}`,
    flagged: status === "in_progress",
    completed: status === "completed",
  }));
}
