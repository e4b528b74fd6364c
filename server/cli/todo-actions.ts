import type { TodoCaller } from "../agents/setup.ts";
import { dataFolder } from "../platform/home.ts";
import { finishSteps, numbered, printable, type Step, setSteps, startStep } from "../todos/edits.ts";
import { dryRunFromEnvironment, listNameFromEnvironment } from "../todos/environment.ts";
import { emptyList, type StoredList, TodoStore } from "../todos/store.ts";
import { claudeCommands } from "./agents.ts";
import type { TodoFlags } from "./report.ts";
import { report } from "./report.ts";

const MARKS = { pending: "[ ]", in_progress: "[▶]", completed: "[x]" };

const store = new TodoStore(dataFolder());

async function findCaller(flag: string | undefined, madeForHooks: boolean): Promise<TodoCaller> {
  return (await claudeCommands.todoCaller()).findCaller(flag, madeForHooks);
}

/** The ended list of a session that now runs in another process, which the server may not have seen. */
function resumedList({ id, pid }: TodoCaller): StoredList | undefined {
  const ended = pid ? store.readEnded(id) : undefined;
  return ended?.pid && ended.pid !== pid ? ended : undefined;
}

const listOf = (caller: TodoCaller): StoredList =>
  store.read(caller.id) ?? resumedList(caller) ?? emptyList(caller.id, caller.cwd);

function print(steps: Step[], flags: TodoFlags): void {
  const todos = numbered(steps);
  const lines = todos.map(({ n, text, status }) => {
    const lead = `${String(n).padStart(String(todos.length).length)}. ${MARKS[status]} `;
    return lead + printable(text).replaceAll("\n", `\n${" ".repeat(lead.length)}`);
  });
  report(flags, { todos }, lines.join("\n") || "No todos.");
}

async function preview(list: StoredList, steps: Step[], flags: TodoFlags): Promise<void> {
  const changes = (await import("../todos/preview.ts")).previewChanges(list, steps);
  report(
    flags,
    { dryRun: true, changes, todos: numbered(steps) },
    changes.join("\n") || "Nothing would change.",
  );
}

async function change(flags: TodoFlags, edit: (steps: Step[]) => Step[]): Promise<void> {
  const caller = await findCaller(flags.session, false);
  if (flags.dryRun || dryRunFromEnvironment())
    return preview(listOf(caller), edit(listOf(caller).steps), flags);
  const steps = await store.locked(() => {
    if (resumedList(caller)) store.resume(caller.id);
    const list = listOf(caller);
    const steps = edit(list.steps);
    const listName = listNameFromEnvironment() ?? list.listName;
    // Once the server has found the session, it knows the process better than a caller does.
    const pid = list.sessionId ? list.pid : (caller.pid ?? list.pid);
    store.write({ ...list, steps, omitted: 0, listName, pid, updatedAt: Date.now() });
    return steps;
  });
  print(steps, flags);
}

export const set = (texts: string[], flags: TodoFlags): Promise<void> =>
  change(flags, (steps) => setSteps(steps, texts));

export const doing = (n: string, flags: TodoFlags): Promise<void> =>
  change(flags, (steps) => startStep(steps, n));

export const done = (numbers: string[], flags: TodoFlags): Promise<void> =>
  change(flags, (steps) => finishSteps(steps, numbers));

export const clear = (flags: TodoFlags): Promise<void> => change(flags, () => []);

export async function show(flags: TodoFlags): Promise<void> {
  print(listOf(await findCaller(flags.session, false)).steps, flags);
}

export async function sessionEnd(flags: TodoFlags): Promise<void> {
  const caller = await findCaller(flags.session, true);
  if (flags.dryRun || dryRunFromEnvironment()) return preview(listOf(caller), [], flags);
  await store.locked(() => store.end(caller.id));
  print([], flags);
}
