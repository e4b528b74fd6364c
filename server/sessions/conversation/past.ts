import { setImmediate as nextTurn } from "node:timers/promises";
import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import type { PastConversation } from "../../../shared/sessions/conversation/contract.ts";
import { PAST_CONVERSATIONS_PER_PAGE } from "../../../shared/sessions/conversation/limits.ts";
import { MAX_TITLE_CHARACTERS } from "../../../shared/sessions/limits.ts";
import { accountOfTranscript } from "../../agents/claude/settings/accounts.ts";
import { isConversationId, listTranscripts, resumeArguments } from "../../agents/claude/transcript/files.ts";
import { findTranscript, summariseTranscript } from "../../agents/claude/transcript/summary.ts";
import { isGone } from "../../platform/project-files.ts";
import type { Core } from "../../transport/core.ts";
import type { Tracking } from "../index.ts";
import type { Tracked } from "../sessions.ts";
import { onceAtATime } from "./once-at-a-time.ts";

/** Of which some are left out, as empty, headless or without their folder. It bounds the work of one request. */
const FILES_PER_PAGE = 10 * PAST_CONVERSATIONS_PER_PAGE;

/** Lists the conversations that Claude Code has kept, and starts a session from one. */
export function servePastConversations({ api, config }: Core, { sessions, launch }: Tracking): void {
  const holderOf = (id: string): Tracked | undefined =>
    sessions.live().find(({ conversationId }) => conversationId === id);

  api.handle("GET /api/conversations", async ({ query: { before = Number.POSITIVE_INFINITY } }) => {
    const files = (await listTranscripts()).filter(({ updatedAt }) => updatedAt < before);
    const conversations: PastConversation[] = [];
    for (const [at, { conversationId: id, path, updatedAt }] of files.entries()) {
      const previous = files[at - 1]?.updatedAt;
      const full = conversations.length >= PAST_CONVERSATIONS_PER_PAGE || at >= FILES_PER_PAGE;
      // A page never ends between two files of one instant, which the next page would skip.
      if (full && previous && previous !== updatedAt) return { conversations, next: previous };
      const summary = summariseTranscript(path);
      const title = sessions.givenTitle(id) ?? summary?.title ?? summary?.firstPrompt;
      if (title && summary?.cwd && !summary.headless && !(await isGone(summary.cwd))) {
        const sessionId = holderOf(id)?.id ?? null;
        const { cwd } = summary;
        conversations.push({ id, title: oneLine(title, MAX_TITLE_CHARACTERS), cwd, updatedAt, sessionId });
      }
      await nextTurn();
    }
    return { conversations, next: null };
  });

  const resume = onceAtATime(async (conversationId): Promise<Tracked> => {
    const transcriptPath = isConversationId(conversationId) ? findTranscript(conversationId) : null;
    const summary = transcriptPath ? summariseTranscript(transcriptPath) : undefined;
    if (!transcriptPath || !summary?.cwd) throw new AppError("unknown_conversation");
    const command = [...config.claudeCommand, ...resumeArguments(conversationId)];
    const session = await launch({ cwd: summary.cwd, command, account: accountOfTranscript(transcriptPath) });
    const { title, firstPrompt } = summary;
    sessions.update(session, { conversationId, transcriptPath, summary: title, firstPrompt });
    return session;
  });

  api.handle("POST /api/conversations/:id/resume", async ({ params: { id } }) => ({
    session: (holderOf(id) ?? (await resume(id))).view,
  }));
}
