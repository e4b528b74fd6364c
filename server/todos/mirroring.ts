import { isDeepStrictEqual } from "node:util";
import type { MirrorStatus } from "../../shared/todos/contract.ts";
import { readTextIfExists } from "../platform/files.ts";
import type { Core } from "../transport/core.ts";
import { lastUrlPath } from "../transport/tunnel/last-url.ts";
import { dryRunFromEnvironment, listNameFromEnvironment } from "./environment.ts";
import { remindersOf } from "./list-reminders.ts";
import { Mirror, type MirrorHealth } from "./mirror/mirror.ts";
import type { Backend, Reminder } from "./mirror/reminder.ts";
import { type Goal, Ledger, sync } from "./mirror/sync.ts";
import type { StoredList, TodoStore } from "./store.ts";

export interface Mirroring {
  show(lists: StoredList[]): void;
  status(): MirrorStatus;
  runNow(): void;
  /** Syncs now, and resolves with the resulting status. */
  tryNow(): Promise<MirrorStatus>;
}

async function openBackend({ config: { todos } }: Core, stop: AbortSignal): Promise<Backend> {
  if (todos.mirror === "caldav" && todos.caldav) {
    return new (await import("./caldav/caldav.ts")).CalDav(todos.caldav, stop);
  }
  const { appleReminders, osascript } = await import("./reminders/reminders.ts");
  return appleReminders(osascript(stop));
}

/** Joins the mirror to the settings, the back end and the app. */
export function startMirroring(core: Core, store: TodoStore): Mirroring {
  const kind = core.config.todos.mirror;
  const listName = listNameFromEnvironment() ?? core.config.todos.list;
  const dryRun = dryRunFromEnvironment();
  const ledger = new Ledger(core.home);
  const stop = new AbortController();
  let backend: Backend | undefined;
  let publicUrl = core.config.tunnel === "none" ? undefined : readTextIfExists(lastUrlPath(core.home));
  let shown: { lists: StoredList[]; appUrl: string } | undefined;
  const state = kind === "off" ? "off" : "unused";
  let status: MirrorStatus = { id: "mirror", kind, listName, state, problem: null, retryAt: null };

  function onHealth(health: MirrorHealth): void {
    const before = status;
    status = { ...status, ...health, ...(dryRun && !health.problem && { state: "dry-run" }) };
    if (isDeepStrictEqual(status, before)) return;
    if (health.problem && health.problem.code !== before.problem?.code)
      core.log.warn(health.problem, "mirror failed");
    core.link.put("mirror", status);
  }

  async function reach(goal: Goal): Promise<void> {
    backend ??= await openBackend(core, stop.signal);
    await sync(backend, ledger, goal, dryRun);
    const { sweep } = goal;
    if (sweep && !dryRun) await store.locked(() => store.finishSweep(sweep));
  }

  const mirror = new Mirror({ hasHistory: ledger.lists().length > 0, reach, onHealth });
  core.link.provide("mirror", () => [status]);
  core.onStop(() => {
    mirror.dispose();
    stop.abort();
  });

  function show(lists: StoredList[]): void {
    // The last public address is kept while a tunnel is down or starting, so that a blip rewrites no link.
    publicUrl = core.addresses.publicUrl ?? publicUrl;
    const appUrl = publicUrl || core.addresses.localUrl;
    if (kind === "off" || !core.addresses.port || (shown?.lists === lists && shown.appUrl === appUrl)) return;
    shown = { lists, appUrl };
    const reminders = new Map<string, Reminder[]>([[listName, []]]);
    for (const list of lists.filter(({ steps }) => steps.length)) {
      const name = list.listName ?? listName;
      reminders.set(name, [...(reminders.get(name) ?? []), ...remindersOf(list, appUrl)]);
    }
    mirror.want({ reminders, sweep: store.readSweep() });
  }

  async function tryNow(): Promise<MirrorStatus> {
    // Someone who never has a todo is never asked for the Automation permission.
    if (kind === "off" || (kind === "reminders" && status.state === "unused")) return status;
    const problem = await mirror.tryNow();
    return { ...status, problem, state: problem ? "failing" : dryRun ? "dry-run" : "current" };
  }

  return { show, tryNow, status: () => status, runNow: () => void (kind !== "off" && mirror.runNow()) };
}
