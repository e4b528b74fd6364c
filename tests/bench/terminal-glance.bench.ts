import { launchChromium, pairByLink, SIZES } from "../support/browser.ts";
import { MANUAL } from "../support/claude.ts";
import { sleep, until } from "../support/wait.ts";
import type { Figure } from "./figure.ts";
import { withRig } from "./terminal-rig.ts";

const SECONDS = 30;

export default withRig<Figure>(
  async function* ({ sandbox, server, front, launch }) {
    for (let count = 0; count < 8; count++) await (await launch(["claude", ...MANUAL])).sees(" mode on");
    const browser = await launchChromium();
    sandbox.onDispose(() => browser.close());
    const page = await browser.newPage({ ...SIZES.tablet, viewport: { width: 1194, height: 1000 } });
    await pairByLink(page, (await server.invite("view")).url, "Wall");
    await page.goto(`${front.url}/glance`);
    await until(async () => (await page.locator(".tile", { hasText: " mode on" }).count()) === 8);
    await sleep(5000);

    const total = () => front.bytes.up + front.bytes.down;
    const before = total();
    await sleep(SECONDS * 1000);
    yield {
      measure: `glance at 8 idle Claude Codes, all of the page's traffic both ways for ${SECONDS} s`,
      value: (total() - before) / SECONDS,
      unit: "bytes a second",
      target: { atMost: 100 },
    };
  },
  { needsTtyd: false },
);
