import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { CalDav } from "../../server/todos/caldav/caldav.ts";
import { remindersOf } from "../../server/todos/list-reminders.ts";
import { Mirror } from "../../server/todos/mirror/mirror.ts";
import type { Reminder } from "../../server/todos/mirror/reminder.ts";
import { type Goal, Ledger, sync } from "../../server/todos/mirror/sync.ts";
import { appleReminders } from "../../server/todos/reminders/reminders.ts";
import { emptyList } from "../../server/todos/store.ts";
import { MIRROR_MAX_RETRY_MS, MIRROR_MAX_WAIT_MS } from "../../shared/todos/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { startRadicale, vtodo } from "./radicale.ts";
import { addReminder, emptyWorld, runOsascript } from "./reminders-model.mjs";
import { AWKWARD } from "./support.ts";

afterEach(() => void vi.useRealTimers());

const SEED = 20_261_226;
const STATUSES = ["pending", "in_progress", "completed"] as const;

const steps = (text: fc.Arbitrary<string>) =>
  fc.array(fc.record({ text, status: fc.constantFrom(...STATUSES) }), { maxLength: 3 });
// The last two have the same key.
const session = fc.constantFrom("a1b2c3d4-1", "session-a", "session-b");

function goalOf(lists: Map<string, { steps; list?: string }>): Goal {
  const reminders = new Map<string, Reminder[]>([["Usual", []]]);
  for (const [id, { steps, list = "Usual" }] of lists) {
    reminders.set(list, [
      ...(reminders.get(list) ?? []),
      ...remindersOf({ ...emptyList(id, "/app"), steps }, ""),
    ]);
  }
  return { reminders };
}

const sorted = (items: object[] = []) => items.map((item) => JSON.stringify(item)).sort();

test("Reminders converges after any order of changes, failures, edits by hand and restarts", async () => {
  const { root } = await testSandbox();
  vi.useFakeTimers();
  const change = fc.record({
    id: session,
    steps: steps(fc.constantFrom("a", "b", ...AWKWARD)),
    list: fc.constantFrom("Usual", "Usual", "Other"),
  });
  const failure = fc.record({ after: fc.nat(3), applied: fc.boolean(), sparesReads: fc.boolean() });
  const action = fc.oneof(
    { arbitrary: fc.record({ change }), weight: 3 },
    { arbitrary: fc.record({ wait: fc.nat(5000) }), weight: 4 },
    fc.record({ end: session }),
    { arbitrary: fc.record({ fault: fc.option(failure) }), weight: 2 },
    fc.record({ byHand: fc.constantFrom("delete", "edit", "copy"), at: fc.nat() }),
    fc.constantFrom({ restart: true }, { syncNow: true }),
  );

  const property = fc.asyncProperty(fc.array(action, { maxLength: 40, size: "max" }), async (actions) => {
    const home = mkdtempSync(join(root, "run-"));
    const world = emptyWorld();
    world.lists.push({ name: "Usual", reminders: [] });
    addReminder(world, world.lists[0], { name: "Theirs", body: "ffff0000#1" });
    const theirs = { ...world.lists[0].reminders[0] };
    const lists = new Map();
    let fault = null;
    let [life, state] = [0, ""];

    function start() {
      const born = ++life;
      state = "unused";
      const ledger = new Ledger(home);
      // Slow, so that changes arrive during a run, and a restart cuts one short.
      const backend = appleReminders(async (args) => {
        await new Promise((resolve) => setTimeout(resolve, 700));
        if (born !== life) throw new Error("killed");
        const isRead = !JSON.parse(args.at(-1)).changes;
        world.fault = isRead && fault?.sparesReads ? null : fault;
        return runOsascript(world, args);
      });
      const mirror = new Mirror({
        hasHistory: ledger.lists().length > 0,
        reach: (goal) => sync(backend, ledger, goal, false),
        onHealth: (health) => {
          state = health.state;
        },
      });
      mirror.want(goalOf(lists));
      return mirror;
    }

    let mirror = start();
    let editedByHand = false;
    for (const one of actions) {
      if ("change" in one) lists.set(one.change.id, one.change);
      if ("end" in one) lists.delete(one.end);
      if ("wait" in one) await vi.advanceTimersByTimeAsync(one.wait);
      if ("fault" in one) fault = one.fault && { ...one.fault, code: -1712 };
      if ("syncNow" in one) mirror.runNow();
      if ("restart" in one) {
        mirror.dispose();
        mirror = start();
      }
      const { reminders } = world.lists[0];
      if ("byHand" in one && reminders.length > 1) {
        const at = 1 + (one.at % (reminders.length - 1));
        if (one.byHand === "delete") reminders.splice(at, 1);
        if (one.byHand === "edit") Object.assign(reminders[at], { name: "edited", flagged: true });
        if (one.byHand === "copy") reminders.push({ ...reminders[at], id: `copy-${world.nextId++}` });
        editedByHand = true;
      }
      mirror.want(goalOf(lists));
    }
    fault = null;
    // Failures heal by themselves. An edit by hand waits for the next change.
    if (editedByHand) mirror.want(goalOf(lists.set("last", { steps: [{ text: "z", status: "pending" }] })));
    await vi.runAllTimersAsync();

    expect(state).not.toMatch(/failing|behind/);
    expect(world.lists[0].reminders[0]).toEqual(theirs);
    for (const name of ["Usual", "Other"]) {
      const ours = world.lists
        .find((list) => list.name === name)
        ?.reminders.filter(({ id }) => id !== theirs.id);
      const shown = ours?.map(({ name, body, flagged, completed }) => ({
        title: name,
        note: body,
        flagged,
        completed,
      }));
      expect(sorted(shown)).toEqual(sorted(goalOf(lists).reminders.get(name)));
    }
    const { writes } = world;
    mirror.runNow();
    await vi.runAllTimersAsync();
    expect(world.writes).toBe(writes);
  });
  await fc.assert(property, { seed: SEED, numRuns: 150 });
});

test("Radicale converges on any text, whichever request or reply is lost", async () => {
  const sandbox = await testSandbox();
  const radicale = await startRadicale(sandbox);
  await radicale.makeList("usual", "Usual");
  await radicale.direct("PUT", "usual/theirs.ics", vtodo("theirs", "Theirs", "ffff0000#1"));
  const [theirs] = radicale.items("Usual");
  const backend = new CalDav(radicale.account, new AbortController().signal);
  const unit = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 }),
    fc.constantFrom(...'\\,;:"n\n \t<&'),
  );
  const text = fc.string({ unit, maxLength: 90, size: "max" }).map((typed) => `x${typed}`.trim());
  const lost = fc.option(fc.record({ at: fc.nat(4), what: fc.constantFrom("request", "reply") }), {
    freq: 3,
  });
  const rounds = fc.array(fc.record({ id: session, steps: steps(text), lost }), {
    minLength: 1,
    maxLength: 3,
  });
  const lists = new Map();

  const property = fc.asyncProperty(rounds, async (changes) => {
    for (const { id, steps, lost } of changes) {
      let sent = 0;
      radicale.link.lose = () => (sent++ === lost?.at ? lost.what : undefined);
      await sync(backend, new Ledger(sandbox.root), goalOf(lists.set(id, { steps })), false).catch((error) =>
        expect(error.code).toBe("caldav_unreachable"),
      );
    }
    radicale.link.lose = () => undefined;
    await sync(backend, new Ledger(sandbox.root), goalOf(lists), false);
    const items = radicale.items("Usual");
    expect(items).toContainEqual(theirs);
    const shown = items
      .filter(({ path }) => path !== theirs.path)
      .map(({ title, note, priority, status }) => ({
        title,
        note,
        flagged: priority === "1",
        completed: status === "COMPLETED",
      }));
    expect(sorted(shown)).toEqual(sorted(goalOf(lists).reminders.get("Usual")));
    radicale.link.methods.length = 0;
    await sync(backend, new Ledger(sandbox.root), goalOf(lists), false);
    expect(radicale.link.methods).toEqual(["PROPFIND", "REPORT"]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 20, endOnFailure: true });
});

test("a burst is one run, a steady stream is not put off for ever, and failures back off", async () => {
  vi.useFakeTimers({ now: 0 });
  const runs: number[] = [];
  let failing = false;
  const reach = async () => {
    runs.push(Date.now());
    if (failing) throw new Error("down");
  };
  const mirror = new Mirror({ hasHistory: false, reach, onHealth: () => {} });
  async function change(times: number, everyMs: number) {
    for (let n = 0; n < times; n++) {
      mirror.want(goalOf(new Map([["s", { steps: [{ text: String(Date.now()), status: "pending" }] }]])));
      await vi.advanceTimersByTimeAsync(everyMs);
    }
  }
  await change(20, 50);
  await vi.runAllTimersAsync();
  expect(runs.splice(0)).toHaveLength(1);
  await change(30, MIRROR_MAX_WAIT_MS / 25);
  expect(runs.splice(0)).toHaveLength(1);

  failing = true;
  await change(400, 1000);
  const waits = runs.slice(1).map((at, n) => at - runs[n]);
  expect(waits).toEqual([2000, 4000, 8000, 16_000, 32_000, 64_000, MIRROR_MAX_RETRY_MS, MIRROR_MAX_RETRY_MS]);
});
