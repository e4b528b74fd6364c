import { onCleanup } from "solid-js";
import type { ReplyOf } from "../../../../shared/routes.ts";
import { api } from "../../../client/client.ts";

type Page = Promise<ReplyOf<"GET /api/sessions/:id/conversation">>;

const asked = new Map<string, Page>();

/** Asks for a conversation's newest page before its session is known, so that neither waits for the other. */
export function askAhead(id: string): void {
  const page = api("GET /api/sessions/:id/conversation", { params: { id }, query: {} });
  asked.set(id, page);
  page.catch(() => asked.delete(id));
  onCleanup(() => asked.delete(id));
}

export function takeAskedAhead(id: string): Page | undefined {
  const page = asked.get(id);
  asked.delete(id);
  return page;
}
