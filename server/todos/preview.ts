import type { Step } from "./edits.ts";
import { remindersOf } from "./list-reminders.ts";
import { describeChange, planChanges } from "./mirror/plan.ts";
import { ownerOf } from "./mirror/reminder.ts";
import type { StoredList } from "./store.ts";

/** For `--dry-run`: how these steps would change a mirror that is up to date. It contacts no back end. */
export function previewChanges(list: StoredList, steps: Step[]): string[] {
  const shown = remindersOf(list, "").map((reminder) => ({ ...reminder, id: "", changedAt: 0 }));
  return planChanges(shown, remindersOf({ ...list, steps }, ""), [ownerOf(list.id)]).map(describeChange);
}
