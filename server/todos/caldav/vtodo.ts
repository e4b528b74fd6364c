import ICAL from "ical.js";
import type { Found, Reminder } from "../mirror/reminder.ts";

/** CalDAV has no flag. iOS Reminders shows the highest priority as "!!!". */
const FLAGGED_PRIORITY = 1;

export function blankTodo(uid: string): string {
  const calendar = new ICAL.Component("vcalendar");
  calendar.addPropertyWithValue("version", "2.0");
  calendar.addPropertyWithValue("prodid", "-//pocketdeck//todos//EN");
  calendar.addSubcomponent(new ICAL.Component("vtodo")).addPropertyWithValue("uid", uid);
  return calendar.toString();
}

/** Undefined for what cannot be read, which is then left alone. */
export function readTodo(id: string, data: string): Found | undefined {
  try {
    const todo = ICAL.Component.fromString(data).getFirstSubcomponent("vtodo");
    if (!todo) return undefined;
    const text = (name: string): string => String(todo.getFirstPropertyValue(name) ?? "");
    return {
      id,
      title: text("summary"),
      note: text("description"),
      flagged: Number(text("priority")) === FLAGGED_PRIORITY,
      completed: text("status") === "COMPLETED" || todo.hasProperty("completed"),
      changedAt: Date.parse(text("last-modified") || text("dtstamp")) || Date.now(),
    };
  } catch {
    return undefined;
  }
}

/** Sets what the mirror owns, and keeps the rest, such as an alarm that a person added. */
export function writeTodo(data: string, { title, note, flagged, completed }: Reminder): string {
  const calendar = ICAL.Component.fromString(data);
  const todo = calendar.getFirstSubcomponent("vtodo") as ICAL.Component;
  const now = ICAL.Time.fromJSDate(new Date(), true);
  const properties = {
    summary: title,
    description: note,
    priority: flagged && FLAGGED_PRIORITY,
    status: completed ? "COMPLETED" : "NEEDS-ACTION",
    completed: completed && now,
    "percent-complete": completed && 100,
    dtstamp: now,
    "last-modified": now,
  };
  for (const [name, value] of Object.entries(properties)) {
    todo.removeAllProperties(name);
    if (value) todo.addPropertyWithValue(name, value);
  }
  return `${calendar.toString()}\r\n`;
}
