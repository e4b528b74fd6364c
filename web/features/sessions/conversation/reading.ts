import { batch, createEffect, createMemo, createSignal, on } from "solid-js";
import type { Entry, EntryOf, Excerpt, Stretch } from "../../../../shared/sessions/conversation/contract.ts";
import { MAX_SHOWN_ENTRIES } from "../../../../shared/sessions/conversation/limits.ts";
import { addressOf, api } from "../../../client/client.ts";
import { mayKeep } from "../../../client/kept.ts";
import { member } from "../../../client/store.ts";
import { takeAskedAhead } from "./ahead.ts";
import { follow } from "./follow.ts";
import { keepConversation, keptConversation } from "./kept.ts";
import { type Row, rowsOf } from "./rows.ts";
import type { Scrolling } from "./scrolling.ts";

export interface Source {
  sessionId: string;
  /** The call that started a subagent, to read that one's conversation. */
  subagent?: string;
}

export interface Reading {
  /** Oldest first. Undefined until the first page has come. */
  rows(): Map<Entry, Row> | undefined;
  pictureAddress(picture: EntryOf<"picture">, size: "small" | "whole"): string;
  resultOf(callId: string): EntryOf<"result"> | undefined;
  /** Prompts that the agent has taken and not yet read. */
  queued(): Excerpt[];
  /** The entries are the device's own copy, and the server has not yet been heard. */
  isKept(): boolean;
  hasEarlier(): boolean;
  loadEarlier(): Promise<void>;
  error(): string | undefined;
}

function withoutOldest(stretch: Stretch): Stretch {
  const start = stretch.entries.at(-MAX_SHOWN_ENTRIES)?.offset;
  if (!start) return stretch;
  return { ...stretch, start, entries: stretch.entries.filter(({ offset }) => offset >= start) };
}

/** With the old object for each entry that has not changed, so that what was drawn and unfolded stays. */
function reusing(old: Entry[], stretch: Stretch): Stretch {
  const byText = new Map(old.map((entry) => [JSON.stringify(entry), entry]));
  return { ...stretch, entries: stretch.entries.map((entry) => byText.get(JSON.stringify(entry)) ?? entry) };
}

/** The part of a conversation that has been loaded. It grows live at its end, and on request at its start. */
export function createReading({ sessionId, subagent }: Source, view?: Scrolling): Reading {
  const [held, setHeld] = createSignal(subagent ? undefined : keptConversation(sessionId)?.stretch);
  const [isKept, setIsKept] = createSignal(held() !== undefined);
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

  /** The newest page replaces a kept copy whole: what lies before its end may have changed too. */
  async function refreshKept(): Promise<void> {
    const newest = await ask();
    batch(() => {
      setHeld((kept) => reusing(kept?.entries ?? [], newest));
      setIsKept(false);
    });
  }

  async function catchUp(): Promise<void> {
    if (isKept()) return refreshKept();
    const ahead = subagent ? undefined : takeAskedAhead(sessionId);
    if (ahead) setHeld(await ahead);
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

  createEffect(() => {
    const [session, stretch] = [member("sessions", sessionId), held()];
    if (session && stretch && !subagent && !isKept()) keepConversation(session, stretch);
  });
  createEffect(
    on(mayKeep, (may, could) => {
      if (may || !could) return;
      setHeld();
      setQueued([]);
      setIsKept(false);
    }),
  );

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
  const isWorking = createMemo(() =>
    ["working", "waiting"].includes(member("sessions", sessionId)?.state ?? ""),
  );
  const transcript = createMemo(() => held()?.transcript ?? "");
  return {
    rows: createMemo(() => {
      const stretch = held();
      return stretch && rowsOf(stretch.entries, { hasEarlier: stretch.start > 0, isWorking: isWorking() });
    }),
    pictureAddress: ({ offset, index }, size) =>
      addressOf("GET /api/sessions/:id/conversation/picture", {
        params: { id: sessionId },
        query: { transcript: transcript(), subagent, offset, index, size },
      }),
    resultOf: (callId) => results().get(callId),
    hasEarlier: () => Boolean(held()?.start),
    isKept,
    loadEarlier,
    queued,
    error,
  };
}
