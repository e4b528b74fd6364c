// What the app server tells of a thread besides its state and its requests.
import { z } from "zod";
import type { Excerpt } from "../../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../../shared/sessions/conversation/excerpt.ts";
import { MAX_SHOWN_QUEUED, MAX_TEXT_CHARACTERS } from "../../../shared/sessions/conversation/limits.ts";
import type { SessionHost } from "../agent.ts";
import type { AgentEvent, AgentSession } from "../session.ts";
import type { AppServer } from "./app-server/client.ts";
import { Plan } from "./plan.ts";
import { OfThread } from "./threads/protocol.ts";
import type { Threads } from "./threads/threads.ts";

const Named = OfThread.extend({ threadName: z.string().nullish() });

const Queue = z.object({
  data: z.array(z.object({ input: z.array(z.object({ text: z.string().optional() })) })),
});

/** Keeps each session's title, todos and queued prompts current. */
export function followDetails(sessions: SessionHost, server: AppServer, threads: Threads): void {
  server.onNotification("thread/name/updated", Named, ({ threadId, threadName }) => {
    const session = threads.listing.sessionOf(threadId);
    if (session) sessions.update(session, { summary: threadName ?? null });
  });
  server.onNotification("turn/plan/updated", OfThread.extend(Plan.shape), ({ threadId, plan }) =>
    tell(threadId, { editTodos: () => plan }),
  );
  // An event has the pages that show the conversation read it again.
  server.onNotification("thread/queue/changed", OfThread, ({ threadId }) => tell(threadId));

  function tell(threadId: string, more?: Partial<AgentEvent>): unknown {
    const thread = threads.find(threadId);
    return thread && threads.inOrder(thread, () => threads.listing.tell(thread, { type: "other" }, more));
  }
}

/** Those that the app server holds. What was typed at the desk during a turn, only the terminal knows. */
export async function queuedPrompts(server: AppServer, { conversationId }: AgentSession): Promise<Excerpt[]> {
  const queue = await server.callIfQuick("thread/queue/list", { threadId: conversationId }, Queue);
  return (queue?.data ?? [])
    .slice(-MAX_SHOWN_QUEUED)
    .map(({ input }) => excerpt(input.flatMap(({ text }) => text ?? []).join("\n"), MAX_TEXT_CHARACTERS));
}
