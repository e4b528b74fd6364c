import { createMemo, createSignal } from "solid-js";
import type { Entry, EntryOf, Excerpt, Stretch } from "../../../../shared/sessions/conversation/contract.ts";
import { MAX_SHOWN_ENTRIES } from "../../../../shared/sessions/conversation/limits.ts";
import { api } from "../../../client/client.ts";
import { follow } from "./follow.ts";
import type { Scrolling } from "./scrolling.ts";

export interface Source {
  sessionId: string;
  /** The call that started a subagent, to read that one's conversation. */
  subagent?: string;
}

export interface Reading {
  /** Oldest first, without the results. Undefined until the first page has come. */
  entries(): Entry[] | undefined;
  resultOf(callId: string): EntryOf<"result"> | undefined;
  /** Prompts that the agent has taken and not yet read. */
  queued(): Excerpt[];
  hasEarlier(): boolean;
  loadEarlier(): Promise<void>;
  error(): string | undefined;
}

function withoutOldest(stretch: Stretch): Stretch {
  const start = stretch.entries.at(-MAX_SHOWN_ENTRIES)?.offset;
  if (!start) return stretch;
  return { ...stretch, start, entries: stretch.entries.filter(({ offset }) => offset >= start) };
}

/** The part of a conversation that has been loaded. It grows live at its end, and on request at its start. */
export function createReading({ sessionId, subagent }: Source, view?: Scrolling): Reading {
  const [held, setHeld] = createSignal<Stretch>();
  const [queued, setQueued] = createSignal<Excerpt[]>([], {
    equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });

  async function ask(cursor?: { before: number } | { after: number }): Promise<Stretch> {
    const call = { params: { id: sessionId }, query: { subagent, ...cursor } };
    const reply = await api("GET /api/sessions/:id/conversation", call);
    if (reply.queued.length > queued().length) view?.toEnd();
    setQueued(reply.queued);
    return reply;
  }

  async function catchUp(): Promise<void> {
    const after = held()?.end;
    const news = after ? await ask({ after }) : undefined;
    const now = held();
    const goesOn = now && news?.transcript === now.transcript;
    if (goesOn && news.end === now.end && !news.more) return;
    // Far behind, the newest page is what a person wants, unless they are in the middle of reading.
    const keepsPlace =
      goesOn && news.end > now.end && !view?.atEnd() && now.entries.length < MAX_SHOWN_ENTRIES;
    if (!goesOn || (news.more && !keepsPlace)) {
      setHeld(await ask());
      return view?.toEnd();
    }
    const grown = { ...now, end: news.end, entries: [...now.entries, ...news.entries] };
    if (news.entries.some(({ kind }) => kind === "prompt")) view?.toEnd();
    setHeld(view?.atEnd() ? withoutOldest(grown) : grown);
    if (news.more) await catchUp();
  }
  const error = follow(sessionId, catchUp);

  async function loadEarlier(): Promise<void> {
    const before = held()?.start;
    if (!before) return;
    const earlier = await ask({ before });
    const now = held();
    if (now?.start !== before || now.transcript !== earlier.transcript) return;
    setHeld({ ...now, start: earlier.start, entries: [...earlier.entries, ...now.entries] });
  }

  const results = createMemo(
    () =>
      new Map(held()?.entries.flatMap((entry) => (entry.kind === "result" ? [[entry.callId, entry]] : []))),
  );
  return {
    entries: createMemo(() => held()?.entries.filter(({ kind }) => kind !== "result")),
    resultOf: (callId) => results().get(callId),
    hasEarlier: () => Boolean(held()?.start),
    loadEarlier,
    queued,
    error,
  };
}
