import { gzipSync } from "node:zlib";
import { button, launchChromium, pairByLink, SIZES } from "../support/browser.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import type { Figure } from "./figure.ts";

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  const browser = await launchChromium();
  try {
    await sandbox.pocketdeck("hooks", "install");
    const server = await startServer(sandbox);
    const context = await browser.newContext({ ...SIZES.phone, serviceWorkers: "block" });
    await pairByLink(await context.newPage(), (await server.invite()).url, "Phone");
    fakeAgent(sandbox).ask("npm test");
    const item = await (await server.pair()).item();

    const page = await context.newPage();
    const scripts: Promise<Buffer>[] = [];
    page.on("response", (response) => response.url().endsWith(".js") && scripts.push(response.body()));
    await page.goto(`${server.url}/inbox/${item.id}`);
    await button(page, "Allow").click({ trial: true });
    const bytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
    yield {
      measure: "JavaScript loaded to show a card, gzipped",
      value: bytes / 1000,
      unit: "KB",
      target: { atMost: 70 },
    };
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}
