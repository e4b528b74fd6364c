import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { button, launchChromium, pairByLink, SIZES } from "../support/browser.ts";
import { deliverPush, supplySubscription } from "../support/browser-push.ts";
import { startClaude } from "../support/claude.ts";
import { startPushService } from "../support/push-service.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 5;
const QUESTION = `${"One more part is done. ".repeat(200)}\n\nShould I delete the old one, or keep both?`;

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  const browser = await launchChromium();
  try {
    const pushes = (await startPushService(sandbox)).subscribe();
    const noticed = join(sandbox.root, "noticed");
    const ownHook = { matcher: "idle_prompt", hooks: [{ type: "command", command: `touch ${noticed}` }] };
    sandbox.write(
      join(sandbox.claudeDir, "settings.json"),
      JSON.stringify({ hooks: { Notification: [ownHook] } }),
    );
    await sandbox.pocketdeck("hooks", "install");
    const server = await startServer(sandbox);
    const phone = await server.pair();
    const page = await (await browser.newContext(SIZES.phone)).newPage();
    await supplySubscription(page, pushes.subscription);
    await pairByLink(page, (await server.invite()).url, "Phone");
    await phone.post("/api/push/subscription", pushes.subscription);
    const pane = await startClaude(sandbox, { args: [] });
    const sessionFile = join(sandbox.claudeDir, "sessions", `${await pane.pid()}.json`);

    sandbox.model.script("Next part", { text: QUESTION });
    const toPush: number[] = [];
    let endedAt = 0;
    for (let round = 0; round < ROUNDS; round++) {
      await pane.prompt("Next part");
      const { at } = await pushes.next();
      endedAt = JSON.parse(readFileSync(sessionFile, "utf8")).statusUpdatedAt;
      toPush.push(at - endedAt);
    }
    // Claude Code's notice is a fixed timer, so one reading of it is enough.
    const noticedAt = await until(() => statSync(noticed).mtimeMs, { timeoutMs: 120_000 });
    yield {
      measure: "end of a turn to push received, person away",
      value: median(toPush),
      unit: "ms",
      against: { name: "Claude Code's own idle notice", value: noticedAt - endedAt },
      target: { times: 0.05 },
    };

    let taps = 0;
    const tap = (target: { tap(): Promise<unknown> }) => target.tap().then(() => taps++);
    await tap(await deliverPush(page, pushes.received[ROUNDS - 1].text));
    const box = page.getByLabel("Your answer");
    await box.waitFor();
    if (!(await box.evaluate((element) => element === document.activeElement))) await tap(box);
    await page.keyboard.insertText("Keep both of them");
    await tap(button(page, "Send"));
    await until(() => JSON.stringify(sandbox.model.requests.at(-1)).includes("Keep both of them"));
    yield {
      measure: "from the push to a sent reply, typing aside",
      value: taps,
      unit: "taps",
      target: { atMost: 2 },
    };
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}
