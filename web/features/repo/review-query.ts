import { createEffect, createMemo, on } from "solid-js";
import type { Review } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { ApiError } from "../../client/http.ts";
import { createQuery, type Query } from "../../client/query.ts";
import { member } from "../../client/store.ts";
import { createDraft } from "../../ui/draft.ts";
import { useRepo } from "./context.ts";

/** The branch against its base. It loads again after a commit, a switch, or a new pull request. */
export function createReview(): Query<Review> & { chooseBase(base: string): void } {
  const { params, root, changes } = useRepo();
  const [base, setBase] = createDraft(`base:${root()}`, "");
  const load = (): Promise<Review> =>
    api("GET /api/sessions/:id/review", { params, query: { base: base() || undefined } });
  const review = createQuery(() =>
    load().catch((failure) => {
      // The chosen base has been deleted.
      if (failure instanceof ApiError && failure.code === "bad_branch") setBase("");
      throw failure;
    }),
  );
  const subject = createMemo(() => `${changes.value()?.head} ${member("repos", params.id)?.pr?.number}`);
  createEffect(on(subject, review.reload, { defer: true }));
  return { ...review, chooseBase: setBase };
}
