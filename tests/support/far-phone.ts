import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { prompt, reply } from "../sessions/conversation/records.ts";
import { button, pairByLink, workerReady } from "./browser.ts";
import { supplySubscription } from "./browser-push.ts";
import { fakeAgent } from "./fake-agent.ts";
import { startLinkProxy } from "./link-proxy.ts";
import { startPushService } from "./push-service.ts";
import type { Sandbox } from "./sandbox.ts";
import { startServer } from "./server.ts";

/** Makes `first` an installed, subscribed app that reaches the server through a link proxy. It needs its worker. */
export async function startFarPhone(sandbox: Sandbox, first: Page) {
  const pushes = (await startPushService(sandbox)).subscribe();
  const link = await startLinkProxy(() => server.port);
  sandbox.onDispose(link.stop);
  // A passkey needs a host name.
  const url = link.url.replace("127.0.0.1", "localhost");
  const server = await startServer(sandbox, ["--public-url", url]);
  await sandbox.pocketdeck("hooks", "install");
  const other = await server.pair();

  const context = first.context();
  await context.addInitScript("navigator.standalone = true");
  await supplySubscription(first, pushes.subscription);
  await pairByLink(first, (await server.invite()).url, "iPhone");
  await button(first, "Turn on notifications").tap();
  await button(first, "Turn on notifications").waitFor({ state: "hidden" });
  await workerReady(first);

  return {
    url,
    link,
    server,
    pushes,
    /** A second device, straight at the server. */
    other,
    /** Closes the app and cuts its connections. Returns a blank page to start it in. */
    async closeApp(): Promise<Page> {
      const open = context.pages();
      const blank = await context.newPage();
      for (const page of open) await page.close();
      link.set("down");
      link.set("up");
      return blank;
    },
    /** A session in the middle of a turn, with a transcript that `say` adds to. */
    async startSession(title: string) {
      const agent = fakeAgent(sandbox);
      const path = join(sandbox.home, `${agent.conversationId}.jsonl`);
      appendFileSync(path, prompt(title));
      await agent.send("UserPromptSubmit", { prompt: title, transcript_path: path });
      const { id } = await other.session({ title });
      return { ...agent, id, say: (text: string) => appendFileSync(path, reply(text)) };
    },
  };
}
