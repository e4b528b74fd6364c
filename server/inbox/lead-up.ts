import { endOf } from "../../shared/inbox/abridge.ts";
import type { Item, LeadUp } from "../../shared/inbox/contract.ts";
import { LEAD_UP_CHARACTERS, LEAD_UP_PAGES } from "../../shared/inbox/limits.ts";
import type { Entry } from "../../shared/sessions/conversation/contract.ts";
import { excerpt } from "../../shared/sessions/conversation/excerpt.ts";
import type { Transcripts } from "../agents/transcripts.ts";
import { poll } from "../platform/poll.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { Core } from "../transport/core.ts";
import type { Inbox } from "./inbox.ts";

/** The entries from the last prompt up to the time `until`. A long turn's may lack the prompt. */
async function turnUpTo(transcripts: Transcripts, path: string, until: number): Promise<Entry[]> {
  let entries: Entry[] = [];
  let before: number | undefined;
  for (let pages = 0; pages < LEAD_UP_PAGES; pages++) {
    const page = await transcripts.read({ path, ofSubagent: false }, { before });
    entries = [...page.entries.filter(({ at }) => (at ?? 0) <= until), ...entries];
    const start = entries.findLastIndex(({ kind }) => kind === "prompt");
    if (start >= 0) return entries.slice(start);
    if (!page.more) break;
    before = page.start;
  }
  return entries;
}

async function readLeadUp(transcripts: Transcripts, path: string, { createdAt }: Item): Promise<LeadUp> {
  const withCall = async (): Promise<Entry[] | undefined> => {
    const turn = await turnUpTo(transcripts, path, createdAt);
    return turn.at(-1)?.kind === "call" ? turn : undefined;
  };
  const { callLagMs = 0 } = transcripts;
  const patience = Math.min(callLagMs, createdAt + callLagMs - Date.now());
  const turn = (await poll(withCall, patience)) ?? (await turnUpTo(transcripts, path, createdAt));
  const prompt = turn.find(({ kind }) => kind === "prompt");
  const words = turn.findLast(({ kind }) => kind === "reply");
  const start = prompt?.kind === "prompt" && excerpt(prompt.text, LEAD_UP_CHARACTERS);
  return {
    prompt: start ? start.text + (start.cut ? "…" : "") : null,
    words: words?.kind === "reply" ? endOf(words.text, LEAD_UP_CHARACTERS) : null,
  };
}

export function serveLeadUps({ api }: Core, { agents, sessions }: SessionParts, inbox: Inbox): void {
  api.handle("GET /api/inbox/:id/lead-up", ({ params }) => {
    const item = inbox.get(params.id);
    const session = sessions.find(item.sessionId);
    const path = session?.transcriptPath;
    const transcripts = agents.of(session)?.transcripts;
    return path && transcripts ? readLeadUp(transcripts, path, item) : { prompt: null, words: null };
  });
}
