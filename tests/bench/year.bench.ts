import { statSync } from "node:fs";
import { join } from "node:path";
import { addYearOfUse } from "../data/year.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { type Figure, medians, timed } from "./figure.ts";

const ITEMS = 100_000;

/** The same server on an empty data folder and on a year's, taking turns. */
export default async function* (): AsyncIterable<Figure> {
  const sandboxes = [await createSandbox(), await createSandbox()];
  try {
    const decks = [];
    for (const sandbox of sandboxes) {
      sandbox.write(join(sandbox.dataDir, "config.json"), '{"historyDays": 365}');
      await sandbox.pocketdeck("hooks", "install");
      if (!decks.length) addYearOfUse(sandbox.dataDir, ITEMS);
      const server = await startServer(sandbox);
      decks.push({ server, phone: await server.pair(), agent: fakeAgent(sandbox) });
    }
    const megabytes = Math.round(statSync(join(sandboxes[0].dataDir, "pocketdeck.db")).size / 2 ** 20);
    async function compare(what: string, rounds: number, sample: (deck) => Promise<number>): Promise<Figure> {
      const [value, empty] = await medians(rounds, ...decks.map((deck) => () => sample(deck)));
      const measure = `${what}, with ${ITEMS} items (${megabytes} MB)`;
      return { measure, value, unit: "ms", against: { name: "none", value: empty }, target: { times: 1.2 } };
    }

    yield await compare("launch to the first inbox", 15, async ({ server, phone }) => {
      await server.stop();
      return timed(() => server.start().then(phone.inbox));
    });
    yield await compare("from a hook's start to its card", 25, ({ phone, agent }) =>
      timed(async () => {
        const before = (await phone.inbox()).length;
        agent.ask(`echo ${before}`);
        while ((await phone.inbox()).length === before);
      }),
    );
    yield await compare("reading an inbox of 25", 500, ({ phone }) => timed(phone.inbox));
    for (const { agent } of decks) await agent.send("SessionEnd", { reason: "other" });
  } finally {
    for (const sandbox of sandboxes) await sandbox.dispose();
  }
}
