import { startDevServer, VITE, writeViteApp } from "../sessions/previews/support.ts";
import { launchChromium } from "../support/browser.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { type Figure, medians, timed } from "./figure.ts";

const MODULES = 50;
const WARM_UP_ROUNDS = 3;
const ROUNDS = 15;

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  const browser = await launchChromium();
  try {
    writeViteApp(sandbox, MODULES);
    const phone = await (await startServer(sandbox)).pair();
    const { path, port } = await startDevServer(phone, sandbox.project, (at) => ["node", VITE, "--port", at]);

    async function reloadsOf(url: string) {
      const page = await browser.newPage();
      await page.goto(url);
      await page.getByText("Apples").waitFor();
      // The load event follows the last module.
      return () => timed(() => page.reload());
    }
    const samplers = [
      await reloadsOf((await phone.post(path, { port })).body.url),
      await reloadsOf(`http://localhost:${port}`),
    ];
    await medians(WARM_UP_ROUNDS, ...samplers);
    const [previewed, direct] = await medians(ROUNDS, ...samplers);
    yield {
      measure: `a preview's reload, of a Vite app with ${MODULES} modules`,
      value: previewed,
      unit: "ms",
      against: { name: "the dev server directly", value: direct },
      target: { times: 1.3 },
    };
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}
