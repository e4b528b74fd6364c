import type { Item } from "../../shared/inbox/contract.ts";
import type { ReceivedPush } from "../support/push-service.ts";
import type { Client } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { diceFor } from "./dice.ts";
import type { Ledger, Said, Sent } from "./ledger.ts";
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

  async function answerReply(item: Item, said: Said, afterMs: number) {
    await sleep(afterMs);
    if (!link.cards.has(item.id)) return;
    const message = said.cue && `${said.cue} from ${name}`;
    let reply: Awaited<ReturnType<Client["answer"]>> | undefined;
    while (!reply && !stopped)
      reply = await client
        .answer(item, message ? { message } : { decision: "dismiss" })
        .catch(() => sleep(300));
    if (reply?.status === 200) said.taken.push(message ?? name);
    else taps.delete(item.id);
  }

  function lookAtReply(item: Item & { kind: "reply" }) {
    const said = ledger.said.get(item.detail.text);
    if (!said) return;
    said.items.set(item.id, item.sessionId);
    if (taps.has(item.id)) return;
    taps.set(item.id, answerReply(item, said, diceFor(seed, `${name} ${said.text}`).between(100, 2500)));
  }

  function look() {
    const now = Date.now();
    const before = wrongSince;
    wrongSince = new Map();
    for (const item of link.cards.values()) {
      if (item.kind === "reply") lookAtReply(item);
      // A dialog stands for a request of which nothing could be read, and the large write is only a burden.
      if (item.kind === "reply" || item.kind === "dialog" || item.title.startsWith("Write")) continue;
      const prompt = ledger.promptOf(item);
      if (link.isFresh() && !item.stale && (!prompt || prompt.endedAt)) {
        const since = before.get(item.id) ?? now - LOOK_MS;
        wrongSince.set(item.id, since);
        if (now - since > ledger.stalest.ms)
          ledger.stalest = { ms: now - since, prompt: JSON.stringify([prompt, item]) };
      }
      if (!prompt || prompt.plan === "terminal" || item.path === "none" || taps.has(item.id)) continue;
      const told = pushes.slice(-100).some(({ payload }) => payload.notification.tag.endsWith(item.id));
      if (prompt.plan === "push" && !told) continue;
      const dice = diceFor(seed, `${name} ${prompt.name}`);
      const mayDeny = !prompt.real || item.path === "direct";
      taps.set(
        item.id,
        tap(item, dice.between(100, 2500), dice.pick(["allow", "allow", mayDeny ? "deny" : "allow"])),
      );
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
