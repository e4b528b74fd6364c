import { join } from "node:path";
import { z } from "zod";
import { MAX_PUSHED_CARD_BYTES, PUSH_TTL_S } from "../../../shared/inbox/push/limits.ts";
import { MAX_NOTICE_CHARACTERS, MAX_WAITING_NOTICES } from "../../../shared/machines/deck/limits.ts";
import type { Notice } from "../../inbox/push/notice.ts";
import { newId } from "../../platform/ids.ts";
import { jsonFile } from "../../platform/json-file.ts";
import { maskSecrets } from "../../platform/mask-secrets.ts";
import type { Core } from "../../transport/core.ts";
import { MachineNotice, NOTICE, NOTICE_DONE } from "./messages.ts";
import type { DeckParts } from "./parts.ts";

const Waiting = z.object({ notice: MachineNotice, isItem: z.boolean(), at: z.number() });
type Waiting = z.infer<typeof Waiting> & Pick<Notice, "stillTrue">;

const Stored = z.object({
  waiting: z.array(Waiting),
  /** Pending items that need no push any more. A restart announces every pending item again. */
  settled: z.array(z.string()),
});

const forLink = (text: string): string => maskSecrets(text).slice(0, MAX_NOTICE_CHARACTERS);

/** On a machine that has a home: holds each notification until the home has dealt with it. */
export function sendNoticesHome(core: Core, { home, toHome, inbox, notifier }: DeckParts): void {
  const { api } = core;
  const file = jsonFile(join(core.home, "notices-for-home.json"), Stored, core.log);
  const stored = home.current() && file.read();
  const waiting = new Map<string, Waiting>(stored?.waiting.map((one) => [one.notice.id, one]));
  const settled = new Set(stored?.settled);
  let hadHome = Boolean(home.current());

  const isCurrent = ({ notice, isItem, at, stillTrue }: Waiting): boolean =>
    isItem ? inbox.isPending(notice.id) : stillTrue?.() !== false && Date.now() - at < PUSH_TTL_S * 1000;

  function save(): void {
    for (const id of settled) if (!inbox.isPending(id)) settled.delete(id);
    for (const [id, one] of waiting)
      if (!isCurrent(one) || waiting.size > MAX_WAITING_NOTICES) waiting.delete(id);
    file.tryWrite({ waiting: [...waiting.values()], settled: [...settled] });
  }

  function send({ notice, isItem }: Waiting): void {
    const item = isItem ? inbox.get(notice.id) : undefined;
    const fits = item && Buffer.byteLength(JSON.stringify(item)) <= MAX_PUSHED_CARD_BYTES;
    toHome.tell(NOTICE, { ...notice, item: fits ? item : undefined });
  }

  function settle(id: string): void {
    waiting.delete(id);
    settled.add(id);
    save();
  }

  notifier.on("notice", ({ itemId, topic, title, body, discreet, path, isReply, stillTrue }) => {
    const id = itemId ?? newId();
    if (!home.current() || waiting.has(id) || settled.has(id)) return;
    if (api.admission.isLockedHere()) return settle(id);
    const notice = { id, topic, title: forLink(title), body: forLink(body), discreet, path, isReply };
    // The home would refuse this machine for a notice that leads to any other page, and again on each link.
    if (!MachineNotice.safeParse(notice).success) return;
    const one = { notice, isItem: Boolean(itemId), at: Date.now(), stillTrue };
    waiting.set(id, one);
    send(one);
    // The disk must not delay the push.
    setImmediate(save);
  });
  notifier.on("skipped", ({ itemId }) => itemId && home.current() && settle(itemId));

  toHome.answer(NOTICE_DONE, ({ id }) => {
    settle(id);
    return { ok: true } as const;
  });
  toHome.on("linked", () => {
    // Replies from before there was a home are old news.
    if (!hadHome) for (const { id, kind } of inbox.pending()) if (kind === "reply") settled.add(id);
    hadHome = true;
    save();
    for (const one of waiting.values()) send(one);
  });
  home.on("removed", () => {
    hadHome = false;
    waiting.clear();
    save();
  });
}
