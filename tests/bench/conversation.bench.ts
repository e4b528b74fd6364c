import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { transcriptPath } from "../sessions/conversation/transcripts.ts";
import { launchChromium, pairByLink, SIZES } from "../support/browser.ts";
import { startClaude } from "../support/claude.ts";
import { bash } from "../support/model.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { type Figure, medians, timed } from "./figure.ts";

const LAST_WORDS = "That is **all** of it.";

/** Repeats what the real CLI wrote, copies of requests and all, until the file is this large. */
function inflate(path: string, megabytes: number) {
  const turn = readFileSync(path);
  writeFileSync(path, "");
  for (let size = 0; size < megabytes * 2 ** 20; size += turn.length) appendFileSync(path, turn);
}

export default async function* (): AsyncGenerator<Figure> {
  const sandbox = await createSandbox();
  try {
    await sandbox.pocketdeck("hooks", "install");
    const server = await startServer(sandbox);
    const phone = await server.pair();
    const steps = Array.from({ length: 10 }, (_, at) => ({
      text: `Step ${at}.`,
      ...bash(`ls -a . # ${at}`),
    }));
    sandbox.model.script("Work", ...steps, { text: LAST_WORDS });

    const ids: string[] = [];
    for (const megabytes of [200, 2]) {
      const pane = await startClaude(sandbox);
      await pane.prompt("Work");
      const { id } = await phone.session({ pane: pane.id, reason: "Finished" });
      const newest = async () => (await phone.get(`/api/sessions/${id}/conversation`)).body;
      await until(async () => (await newest()).entries.at(-1)?.text === LAST_WORDS);
      inflate(transcriptPath(sandbox, (await newest()).transcript), megabytes);
      ids.push(id);
    }

    const browser = await launchChromium();
    sandbox.onDispose(() => browser.close());
    const page = await browser.newPage(SIZES.phone);
    await pairByLink(page, (await server.invite()).url, "phone");
    const openers = {
      "the server's reply": (id: string) => phone.get(`/api/sessions/${id}/conversation`),
      "address to last message drawn": async (id: string) => {
        await page.goto(`${server.url}/sessions/${id}`, { waitUntil: "commit" });
        await page.waitForFunction(() => document.querySelector(".entry:last-child strong"));
      },
    };
    for (const [what, open] of Object.entries(openers)) {
      const [large, small] = await medians(15, ...ids.map((id) => () => timed(() => open(id))));
      const against = { name: "2 MB", value: small };
      yield {
        measure: `opening a 200 MB transcript, ${what}`,
        value: large,
        unit: "ms",
        against,
        target: { times: 2 },
      };
    }
  } finally {
    await sandbox.dispose();
  }
}
