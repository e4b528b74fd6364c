import { setImmediate as yieldToOthers } from "node:timers/promises";
import { AppError } from "../../../shared/errors.ts";
import { folded } from "../../../shared/platform/folded.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import type { PastConversation } from "../../../shared/sessions/conversation/contract.ts";
import { PAST_CONVERSATIONS_PER_PAGE } from "../../../shared/sessions/conversation/limits.ts";
import { MAX_TITLE_CHARACTERS } from "../../../shared/sessions/limits.ts";
import type { Agents } from "../../agents/agents.ts";
import type { TranscriptFile, Transcripts } from "../../agents/transcripts.ts";
import { isGone } from "../../platform/project-files.ts";
import type { Core } from "../../transport/core.ts";
import type { SessionParts } from "../index.ts";
import type { ListedSession } from "../sessions.ts";
import { onceAtATime } from "./once-at-a-time.ts";

/** Bounds the work of one request, since files that are empty, headless or without their folder are left out. */
const FILES_PER_PAGE = 10 * PAST_CONVERSATIONS_PER_PAGE;

/** Of every agent, newest first. */
async function listFiles(
  agents: Agents,
): Promise<(TranscriptFile & { agent: string; transcripts: Transcripts })[]> {
  const lists = agents.all.map(async ({ name: agent, transcripts }) =>
    transcripts ? (await transcripts.list()).map((file) => ({ ...file, agent, transcripts })) : [],
  );
  return (await Promise.all(lists)).flat().sort((a, b) => b.updatedAt - a.updatedAt);
}

function hasEveryWord(text: string, search: string): boolean {
  const whole = folded(text);
  return folded(search)
    .split(/\s+/)
    .every((word) => whole.includes(word));
}

/** Lists the conversations that the agents have kept, and starts a session from one. */
export function servePastConversations({ api }: Core, { agents, sessions, launch }: SessionParts): void {
  const holderOf = (id: string): ListedSession | undefined =>
    sessions.live().find(({ conversationId }) => conversationId === id);

  api.handle(
    "GET /api/conversations",
    async ({ query: { before = Number.POSITIVE_INFINITY, search = "" } }) => {
      const files = (await listFiles(agents)).filter(({ updatedAt }) => updatedAt < before);
      const conversations: PastConversation[] = [];
      for (const [at, { conversationId: id, path, updatedAt, agent, transcripts }] of files.entries()) {
        const previous = files[at - 1]?.updatedAt;
        const full = conversations.length >= PAST_CONVERSATIONS_PER_PAGE || at >= FILES_PER_PAGE;
        // Files with the same time stay on one page, since the next page starts strictly before that time.
        if (full && previous && previous !== updatedAt) return { conversations, next: previous };
        const summary = transcripts.summarise(path);
        const title = sessions.givenTitle(id) ?? summary?.title ?? summary?.listedAs;
        const isWanted = hasEveryWord(
          [title, summary?.firstPrompt, summary?.cwd, summary?.branch, agents.markOf(agent)].join(" "),
          search,
        );
        if (title && summary?.cwd && summary.listedAs && isWanted && !(await isGone(summary.cwd))) {
          const sessionId = holderOf(id)?.id ?? null;
          const { cwd } = summary;
          conversations.push({
            id,
            title: oneLine(title, MAX_TITLE_CHARACTERS),
            cwd,
            agentMark: agents.markOf(agent),
            updatedAt,
            sessionId,
          });
        }
        await yieldToOthers();
      }
      return { conversations, next: null };
    },
  );

  async function startFrom(conversationId: string): Promise<ListedSession> {
    for (const { name: agent, transcripts, launching, accounts } of agents.all) {
      const transcriptPath =
        transcripts?.isConversationId(conversationId) && transcripts.find(conversationId);
      const summary = transcriptPath ? transcripts?.summarise(transcriptPath) : undefined;
      if (!launching || !transcriptPath || !summary?.cwd) continue;
      const command = [...launching.command, ...launching.resumeArguments(conversationId)];
      const session = await launch({
        agent,
        cwd: summary.cwd,
        command,
        account: accounts?.ofTranscript(transcriptPath),
      });
      const { title, firstPrompt } = summary;
      sessions.update(session, { agent, conversationId, transcriptPath, summary: title, firstPrompt });
      return session;
    }
    throw new AppError("unknown_conversation");
  }
  const resume = onceAtATime(startFrom, (conversationId) => conversationId);

  api.handle("POST /api/conversations/:id/resume", async ({ params: { id } }) => ({
    session: (holderOf(id) ?? (await resume(id))).view,
  }));
}
