import { createEffect, createMemo, createSignal, on, onCleanup, untrack } from "solid-js";
import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import { isSummary } from "../../../shared/inbox/is-summary.ts";
import type { ItemSummary, LiveItem } from "../../../shared/inbox/summary.ts";
import { api } from "../../client/client.ts";
import type { ApiError } from "../../client/http.ts";
import { isStale } from "../../client/machines.ts";
import { fresh, member } from "../../client/store.ts";
import { sha256 } from "../../ui/sha256.ts";
import { fetchDetail } from "./fetch-detail.ts";

const UNKNOWN: ApiError["code"][] = ["unknown_item", "no_such_machine"];
const ASK_AGAIN_MS = 2000;

/** An answer was sent as its machine's link dropped: `lost` once that machine has said that the item still waits. */
export type Dropped = "unknown" | "lost";

export interface FollowedItem {
  /** A summary until `loadDetail` has brought the detail that it names. */
  item(): LiveItem | undefined;
  loadDetail(summary: ItemSummary, signal: AbortSignal): Promise<void>;
  /** The server has no such item. */
  missing(): boolean;
  /** Resolves once the item's fate is known, whoever decided it. */
  answer(answer: Answer, shown?: string): Promise<void>;
  droppedAnswer(): Dropped | undefined;
  /** The item as the server last gave it in a reply, which is all that this device may read of it. */
  replied(): Item | undefined;
  /** Saves loading a detail that is already here. It is used only for a summary that has its hash. */
  offerDetail(detail: Item["detail"]): Promise<void>;
}

export function isSettled(item: LiveItem | undefined): boolean {
  return item !== undefined && item.status !== "pending" && item.outcome?.delivery !== "sending";
}

/** One item through its whole life. The link has only pending ones, so an end that it missed is fetched. */
export function followItem(id: string, { needsReply = false } = {}): FollowedItem {
  const [replied, setReplied] = createSignal<Item>();
  const [missing, setMissing] = createSignal(false);
  const [droppedAnswer, setDroppedAnswer] = createSignal<Dropped>();
  const listed = createMemo(() => member("inbox", id));
  const lastListed = createMemo<LiveItem | undefined>((last) => listed() ?? last);
  const latest = createMemo(
    () => [lastListed(), replied()].find(isSettled) ?? listed() ?? replied() ?? lastListed(),
  );
  const [fetched, setFetched] = createSignal<{ hash: string; detail: Item["detail"] }>();
  const item = createMemo(() => {
    const [known, body] = [latest(), fetched()];
    if (!known || !isSummary(known) || known.omitted.hash !== body?.hash) return known;
    const { omitted: _omitted, ...rest } = known;
    return { ...rest, detail: body.detail } as Item;
  });

  async function offerDetail(detail: Item["detail"]): Promise<void> {
    setFetched({ hash: await sha256(JSON.stringify(detail)), detail });
  }

  function learn({ item }: { item: Item }): void {
    // Replies can overtake each other, and an end is final.
    if (isSettled(replied())) return;
    setReplied(item);
    if (needsReply) void offerDetail(item.detail);
  }

  function ask(): Promise<boolean> {
    return api("GET /api/inbox/:id", { params: { id } }).then(
      (reply) => {
        learn(reply);
        return true;
      },
      ({ code }: ApiError) => {
        setMissing(UNKNOWN.includes(code));
        return false;
      },
    );
  }

  const stale = createMemo(() => isStale(listed() ?? { id }));
  createEffect(
    on([listed, fresh, stale], () => {
      if (!(listed() && (replied() || !needsReply)) && !isSettled(item())) void ask();
    }),
  );
  // Only the owner can say that an answer did not count, and only when asked afterwards.
  createEffect(() => {
    if (droppedAnswer() !== "unknown" || stale() || !fresh() || isSettled(latest())) return;
    let timer: number | undefined;
    let isCurrent = true;
    async function check(): Promise<void> {
      const heard = await ask();
      if (!isCurrent) return;
      if (!heard) timer = setTimeout(check, ASK_AGAIN_MS);
      else if (replied()?.status === "pending") setDroppedAnswer("lost");
    }
    untrack(check);
    onCleanup(() => {
      isCurrent = false;
      clearTimeout(timer);
    });
  });

  async function loadDetail(summary: ItemSummary, signal: AbortSignal): Promise<void> {
    const { hash } = summary.omitted;
    setFetched({ hash, detail: await fetchDetail(summary, signal) });
  }

  function answer(given: Answer, shown?: string): Promise<void> {
    const body = { ...given, shown };
    setDroppedAnswer();
    return api("POST /api/inbox/:id/answer", { params: { id }, body }).then(learn, (error: ApiError) => {
      if ("item" in error.body) learn(error.body as { item: Item });
      if (item()?.status !== "pending") return;
      if (error.code === "machine_dropped") return void setDroppedAnswer("unknown");
      if (error.code !== "unreachable") throw error;
      throw new Error("Cannot reach your Mac, so your answer may not have arrived. It is safe to tap again.");
    });
  }

  return { item, missing, answer, droppedAnswer, loadDetail, replied, offerDetail };
}
