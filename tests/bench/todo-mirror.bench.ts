import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TodoStore } from "../../server/todos/store.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { startRadicale, vtodo } from "../todos/radicale.ts";
import { addReminder } from "../todos/reminders-model.mjs";
import { configure, fakeReminders, mirrorIs, SESSION, todoCommand } from "../todos/support.ts";
import type { Figure } from "./figure.ts";

const STEPS = Array.from({ length: 22 }, (_, at) => `Step ${at + 1}`);

interface Counted {
  name: string;
  calls: string;
  countCalls(): number;
  countWrites(): number;
  /** Adds reminders of someone else's, whose notes look as much like keys as they can. */
  addOthers(from: number, to: number): void;
}

async function* measure(sandbox: Sandbox, backend: Counted, countRuns?: () => number): AsyncIterable<Figure> {
  const phone = await (await startServer(sandbox)).pair();
  const todo = todoCommand(sandbox);
  async function cost(count: () => number, act: () => Promise<unknown>) {
    const before = count();
    await act();
    await mirrorIs(phone, "current");
    return count() - before;
  }
  const { name, calls, countCalls, countWrites } = backend;
  if (!(await cost(countWrites, () => todo("set", ...STEPS)))) throw new Error("No write was counted.");

  const setAndSync = () => todo("set", ...STEPS).then(() => phone.post("/api/todos/mirror/retry"));
  const writes = await cost(countWrites, setAndSync);
  yield { measure: `${name}: writes for an unchanged list`, value: writes, unit: "", target: { atMost: 0 } };

  backend.addOthers(0, 5);
  const against = { name: "5 others", value: await cost(countCalls, () => todo("done", "21")) };
  backend.addOthers(5, 500);
  const value = await cost(countCalls, () => todo("done", "22"));
  yield {
    measure: `${calls} for one change beside 500 others`,
    value,
    unit: "",
    against,
    target: { plus: 0 },
  };
  if (!countRuns) return;

  // Through the command's own store: twenty launches of it would not fit in a second.
  const store = new TodoStore(sandbox.dataDir);
  const runs = await cost(countRuns, async () => {
    const start = performance.now();
    for (let at = 0; at < 20; at++) {
      await sleep(start + at * 50 - performance.now());
      await store.locked(() => {
        const list = store.read(SESSION);
        list.steps[at].status = "completed";
        store.write(list);
      });
    }
  });
  yield {
    measure: "osascript runs for 20 changes within a second",
    value: runs,
    unit: "",
    target: { atMost: 2 },
  };
}

async function* onReminders(sandbox: Sandbox) {
  const { world, byHand } = fakeReminders(sandbox);
  const backend: Counted = {
    name: "Reminders",
    calls: "Apple events",
    countCalls: () => world().events,
    countWrites: () => world().writes,
    addOthers: (from, to) =>
      byHand((edited) => {
        for (let n = from; n < to; n++)
          addReminder(edited, edited.lists[0], { name: "Other", body: `issue#${n}` });
      }),
  };
  yield* measure(sandbox, backend, () => world().runs);
}

async function* onRadicale(sandbox: Sandbox) {
  const { account, link, lists } = await startRadicale(sandbox);
  configure(sandbox, { caldav: account });
  yield* measure(sandbox, {
    name: "CalDAV",
    calls: "CalDAV requests",
    countCalls: () => link.methods.length,
    countWrites: () => link.methods.filter((method) => !["PROPFIND", "REPORT"].includes(method)).length,
    addOthers(from, to) {
      const [{ path }] = lists();
      for (let n = from; n < to; n++)
        writeFileSync(join(path, `${n}.ics`), vtodo(`${n}`, "Other", `issue#${n}`));
    },
  });
}

/** What the running server asks of the stand-in for Reminders, and of a real Radicale. */
export default async function* (): AsyncIterable<Figure> {
  for (const on of [onReminders, onRadicale]) {
    const sandbox = await createSandbox();
    try {
      yield* on(sandbox);
    } finally {
      await sandbox.dispose();
    }
  }
}
