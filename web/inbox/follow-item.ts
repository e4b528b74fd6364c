import { createEffect, createMemo, createSignal, on } from "solid-js";
import type { Answer, Item } from "../../shared/inbox/contract.ts";
import { type ApiError, api } from "../api/client.ts";
import { fresh, member } from "../link/store.ts";

export interface FollowedItem {
  item(): Item | undefined;
  /** The server has no such item. */
  missing(): boolean;
  /** Resolves once the item's fate is known, whoever decided it. */
  answer(answer: Answer): Promise<void>;
}

export function isSettled(item: Item | undefined): boolean {
  return item !== undefined && item.status !== "pending" && item.outcome?.delivery !== "sending";
}

/** One item through its whole life. The link has only pending ones, so an end that it missed is fetched. */
export function followItem(id: string): FollowedItem {
  const [replied, setReplied] = createSignal<Item>();
  const [missing, setMissing] = createSignal(false);
  const listed = createMemo(() => member("inbox", id));
  const lastListed = createMemo<Item | undefined>((last) => listed() ?? last);
  const item = createMemo(
    () => [lastListed(), replied()].find(isSettled) ?? listed() ?? replied() ?? lastListed(),
  );
  // Replies can overtake each other, and an end is final.
  const learn = (reply: { item: Item }): void => void (isSettled(replied()) || setReplied(reply.item));

  createEffect(
    on([listed, fresh], () => {
      if (listed() || isSettled(item())) return;
      api("GET /api/inbox/:id", { params: { id } }).then(learn, ({ code }: ApiError) =>
        setMissing(code === "unknown_item"),
      );
    }),
  );

  function answer(body: Answer): Promise<void> {
    return api("POST /api/inbox/:id/answer", { params: { id }, body }).then(learn, (error: ApiError) => {
      if ("item" in error.body) learn(error.body as { item: Item });
      if (item()?.status !== "pending") return;
      if (error.code !== "unreachable") throw error;
      throw new Error("Cannot reach your Mac, so your answer may not have arrived. It is safe to tap again.");
    });
  }

  return { item, missing, answer };
}
