import type { Page } from "playwright-core";
import type { startFleet } from "../support/fleet.ts";
import { sleep } from "../support/wait.ts";

/** In the page: notes the time once the sidebar has `count` failed rows, and the row of `cwd` is laid out. */
const watchFor = (count: number, cwd: string) => `window.changed = new Promise((resolve) => {
  const sidebar = document.querySelector(".sidebar");
  const observer = new MutationObserver(() => {
    if (sidebar.querySelectorAll('.session-row[data-state="error"]').length !== ${count}) return;
    observer.disconnect();
    sidebar.querySelector('[title="${cwd}"]').getBoundingClientRect();
    resolve(performance.timeOrigin + performance.now());
  });
  observer.observe(sidebar, { subtree: true, childList: true, attributes: true });
}), 0`;

/** Each sample fails one session or readies it again: hooks that by themselves move a row to another section. */
export function rowChangeOf(page: Page, fleet: Awaited<ReturnType<typeof startFleet>>) {
  let turn = 0;
  return async () => {
    const session = fleet[Math.floor(turn / 2) % fleet.length];
    const fails = turn++ % 2 === 0;
    await page.evaluate(watchFor(fails ? 1 : 0, session.cwd));
    await sleep(50);
    const sentAt = performance.timeOrigin + performance.now();
    await session.hook(fails ? "StopFailure" : "SessionStart", { error: "rate_limit", source: "resume" });
    const elapsed = (await page.evaluate<number>("window.changed")) - sentAt;
    await sleep(50);
    return elapsed;
  };
}
