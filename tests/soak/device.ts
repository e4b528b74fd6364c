import type { Item } from "../../shared/inbox/contract.ts";
import type { ReceivedPush } from "../support/push-service.ts";
import type { Client } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { diceFor } from "./dice.ts";
import type { Ledger, Sent } from "./ledger.ts";
import { followInbox } from "./link.ts";

const LOOK_MS = 50;

interface DeviceParts {
  name: string;
  seed: number;
  client: Client;
  pushes: ReceivedPush[];
  ledger: Ledger;
}

/** A person with the app open, who taps whatever it shows, old or not, and taps again if no reply comes. */
export function startDevice({ name, seed, client, pushes, ledger }: DeviceParts) {
  const link = followInbox(client);
  const taps = new Map<string, Promise<void>>();
  /** Since when a card has been shown as current, though its prompt is over. */
  let wrongSince = new Map<string, number>();
  let stopped = false;

  async function tap(item: Item, afterMs: number, decision: Sent["decision"]) {
    await sleep(afterMs);
    if (!link.cards.has(item.id)) return;
    const message = decision === "deny" && item.path === "direct" ? `${name} to ${item.id}` : undefined;
    const sent: Sent = { device: name, item, decision, message };
    ledger.sent.push(sent);
    while (!sent.reply && !stopped) {
      const reply = await client.answer(item, { decision, message }).catch(() => sleep(300));
      if (reply) sent.reply = { status: reply.status, item: reply.body.item };
    }
    // It was refused, and the card is still up.
    if (sent.reply?.status !== 200) taps.delete(item.id);
  }

  function look() {
    const now = Date.now();
    const before = wrongSince;
    wrongSince = new Map();
    for (const item of link.cards.values()) {
      const prompt = ledger.promptOf(item);
      if (link.isFresh() && (!prompt || prompt.endedAt)) {
        const since = before.get(item.id) ?? now - LOOK_MS;
        wrongSince.set(item.id, since);
        if (now - since > ledger.stalest.ms)
          ledger.stalest = { ms: now - since, prompt: JSON.stringify([prompt, item]) };
      }
      if (!prompt || prompt.plan === "terminal" || item.path === "none" || taps.has(item.id)) continue;
      const told = pushes.slice(-100).some(({ payload }) => payload.notification.navigate.endsWith(item.id));
      if (prompt.plan === "push" && !told) continue;
      const dice = diceFor(seed, `${name} ${prompt.name}`);
      taps.set(item.id, tap(item, dice.between(100, 2500), dice.pick(["allow", "allow", "deny"])));
    }
  }

  const timer = setInterval(look, LOOK_MS);
  return {
    link,
    settled: () => Promise.all(taps.values()),
    stop() {
      stopped = true;
      clearInterval(timer);
      link.close();
    },
  };
}
