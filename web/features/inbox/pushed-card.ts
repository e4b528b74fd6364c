import { inflateSync, strFromU8 } from "fflate";
import { createMemo, createSignal } from "solid-js";
import type { Answer } from "../../../shared/inbox/contract.ts";
import { isSummary } from "../../../shared/inbox/is-summary.ts";
import { CARD_FRAGMENT, type PushedCard } from "../../../shared/inbox/push/card.ts";
import { MAX_PAYLOAD_BYTES, MAX_PUSHED_CARD_BYTES } from "../../../shared/inbox/push/limits.ts";
import { type SessionLabel, spellContent, trueCopies } from "../../../shared/inbox/shown.ts";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { fresh, locked } from "../../client/store.ts";
import { sha256 } from "../../ui/sha256.ts";
import { type FollowedItem, followItem, isSettled } from "./follow-item.ts";

/** A card that so far only its link vouches for. */
export interface Unchecked {
  session?: SessionLabel;
  /** Names what the card shows, for an answer to carry. */
  digest(): Promise<string>;
}

export interface PushedItem extends FollowedItem {
  unchecked(): Unchecked | undefined;
  /** The link's card was not the item's, and is no longer shown. */
  dropped(): boolean;
  drop(): void;
  /** An answer was sent from the link's card. */
  tried(): boolean;
}

/** Anyone can write a link. Past its being an object, nothing of the result is known to be well formed. */
export function readPushedCard(fragment: string): PushedCard | undefined {
  // Without `subtle`, as over plain http, an answer could not name the card.
  if (!fragment.startsWith(CARD_FRAGMENT) || fragment.length > MAX_PAYLOAD_BYTES || !crypto.subtle) return;
  try {
    const base64 = fragment.slice(CARD_FRAGMENT.length).replaceAll("-", "+").replaceAll("_", "/");
    const deflated = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const card = JSON.parse(strFromU8(inflateSync(deflated, { out: new Uint8Array(MAX_PUSHED_CARD_BYTES) })));
    return typeof card.item.kind === "string" ? card : undefined;
  } catch {
    return undefined;
  }
}

function asPending(id: string, { item, omittedBytes = 0 }: PushedCard): LiveItem {
  const { kind, title, sessionId, path, createdAt, detail } = item;
  const head = {
    id,
    kind,
    title,
    sessionId,
    path,
    createdAt,
    status: "pending",
    endedAt: null,
    outcome: null,
  };
  return (detail ? { ...head, detail } : { ...head, omitted: { bytes: omittedBytes, hash: "" } }) as LiveItem;
}

function isCopyOf(real: LiveItem, pushed: LiveItem): boolean {
  // The end of a reply comes over the link, which has less of it than a push can.
  if (isSummary(real) || isSummary(pushed) || (real.kind === "reply" && isSettled(real)))
    return real.kind === pushed.kind && real.title === pushed.title;
  return trueCopies(real).some((copy) => spellContent(copy) === spellContent(pushed));
}

/** As `followItem`, starting from the card in a link. The server's word replaces it as soon as that comes. */
export function followPushedItem(id: string, card: PushedCard): PushedItem {
  const followed = followItem(id, { needsReply: true });
  const pushed = asPending(id, card);
  const [tried, setTried] = createSignal(false);
  const [broken, setBroken] = createSignal(false);
  if (!isSummary(pushed)) void followed.offerDetail(pushed.detail);

  const verdict = createMemo<"true" | "false" | undefined>((earlier) => {
    if (broken()) return "false";
    if (earlier) return earlier;
    if (followed.missing()) return "false";
    const real = isSettled(followed.item()) ? followed.item() : followed.replied();
    if (!real) return undefined;
    if (!isCopyOf(real, pushed)) return "false";
    // The session's name is still the link's until the live state has come.
    return isSettled(real) || fresh() ? "true" : undefined;
  });
  const unchecked: Unchecked = {
    session: card.session,
    async digest() {
      setTried(true);
      return sha256(spellContent(pushed, card.session));
    },
  };

  return {
    ...followed,
    item: () => (verdict() || locked() ? followed.item() : pushed),
    answer: async (answer: Answer) =>
      followed.answer(answer, verdict() ? undefined : await unchecked.digest()),
    unchecked: () => (verdict() ? undefined : unchecked),
    dropped: () => verdict() === "false",
    drop: () => setBroken(true),
    tried,
  };
}
