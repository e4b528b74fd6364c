import type { Browser } from "playwright-core";
import { launchChromium, pairByLink, SIZES } from "../support/browser.ts";
import { startFleet } from "../support/fleet.ts";
import { startMachines } from "../support/machines.ts";
import { until } from "../support/wait.ts";
import { numbered } from "./desk.ts";
import { type Figure, medians } from "./figure.ts";
import { rowChangeOf } from "./row-change.ts";

const SESSIONS = 20;
const ROUNDS = 100;

type Machines = Awaited<ReturnType<typeof startMachines>>;

/** A desktop page at the home lists every machine's sessions. The hooks go to each machine in turn. */
async function samplerFor({ home, far }: Machines, browser: Browser) {
  const fleets = await Promise.all(far.map(({ sandbox }) => startFleet(sandbox, numbered(SESSIONS), "idle")));
  const page = await (await browser.newContext({ ...SIZES.desktop, serviceWorkers: "block" })).newPage();
  await pairByLink(page, (await home.server.invite()).url, "Desk");
  await until(async () => (await page.locator(".sidebar .session-row").count()) === far.length * SESSIONS);
  return rowChangeOf(
    page,
    fleets[0].flatMap((_, at) => fleets.map((fleet) => fleet[at])),
  );
}

export default async function* (): AsyncIterable<Figure> {
  const browser = await launchChromium();
  const decks: Machines[] = [];
  try {
    const samplers = [];
    for (const count of [1, 10]) {
      decks.push(await startMachines({ count }));
      samplers.push(await samplerFor(decks.at(-1), browser));
    }
    const [one, ten] = await medians(ROUNDS, ...samplers);
    yield {
      measure: `hook event to changed row in the browser, 10 machines of ${SESSIONS} sessions`,
      value: ten,
      unit: "ms",
      against: { name: "one machine", value: one },
      target: { times: 1.5 },
    };
  } finally {
    await browser.close();
    for (const deck of decks) await deck.dispose();
  }
}
