import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { launchChromium, pairByLink, SIZES } from "../support/browser.ts";
import { type Figure, medians, timed } from "./figure.ts";
import { PROMPT, SHELL, withRig } from "./terminal-rig.ts";

const shown = (page: Page, text: string) =>
  page.waitForFunction(
    (wanted) => document.querySelector(".xterm-rows")?.textContent?.includes(wanted),
    text,
    {
      polling: 20,
      timeout: 120_000,
    },
  );

export default withRig<Figure>(async function* ({ sandbox, server, front, launch, ttyd }) {
  const lines = randomBytes(742_500).toString("base64").replace(/.{99}/g, "$&\n");
  sandbox.write(join(sandbox.project, "big.txt"), lines.repeat(50));
  const browser = await launchChromium();
  sandbox.onDispose(() => browser.close());
  const [ours, theirs] = [await browser.newPage(SIZES.desktop), await browser.newPage(SIZES.desktop)];
  const panes = [await launch(SHELL), await launch(SHELL)];
  // ttyd is reached with no proxy, and a pairing holds for one port.
  await pairByLink(ours, (await server.invite()).url.replace(front.url, server.url), "Desk");
  await ours.goto(`${server.url}/sessions/${panes[0].sessionId}/terminal`);
  await theirs.goto((await ttyd(panes[1])).url);
  for (const page of [ours, theirs]) await shown(page, PROMPT);

  let round = 0;
  const catIn = (page: Page) => async () => {
    await page.keyboard.type(`cat big.txt; printf 'end-%s' ${++round}`);
    return timed(async () => {
      await page.keyboard.press("Enter");
      await shown(page, `end-${round}${PROMPT}`);
    });
  };
  const [value, peer] = await medians(3, catIn(ours), catIn(theirs));
  yield {
    measure: "cat of 50 MB until the prompt shows in Chromium, median of 3",
    value: value / 1000,
    unit: "s",
    against: { name: "ttyd", value: peer / 1000 },
    target: { times: 1 },
  };
});
