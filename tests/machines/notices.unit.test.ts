import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as settled } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { pushForMachines } from "../../server/machines/deck/notices.ts";

test("a machine that repeats a notice gets one push, and one call at a time to say so", async () => {
  const home = mkdtempSync(join(tmpdir(), "notices-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const unanswered: (() => void)[] = [];
  const others = {
    hear: vi.fn(),
    on() {},
    ask: () => new Promise((_, dropLink) => unanswered.push(dropLink)),
  };
  const notifier = { notify: vi.fn() };
  pushForMachines({ home }, { others, notifier, machines: { find() {} } });
  const [, hear] = others.hear.mock.calls[0];
  async function send(): Promise<void> {
    hear("111111111111", { id: "n", topic: "always", title: "", body: "", discreet: "", path: "/settings" });
    await settled();
  }

  for (let times = 0; times < 3; times++) await send();
  expect(unanswered).toHaveLength(1);
  unanswered[0]();
  await settled();
  await send();
  expect([unanswered.length, notifier.notify.mock.calls.length]).toEqual([2, 1]);
});
