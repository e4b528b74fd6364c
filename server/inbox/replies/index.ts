import { newId } from "../../platform/ids.ts";
import { ifThereIsRoom } from "../../platform/storage-faults.ts";
import type { SessionParts } from "../../sessions/index.ts";
import type { ListedSession } from "../../sessions/sessions.ts";
import type { Prompter } from "../../terminal/prompter.ts";
import type { Core } from "../../transport/core.ts";
import { daily } from "../../transport/daily.ts";
import type { Inbox } from "../inbox.ts";
import type { ToldTurns } from "../told-turns.ts";
import { cardForReply } from "./card.ts";
import { REPLY_SOURCE, ReplyItems } from "./reply-items.ts";
import { noteTurnStart, readTurnChanges, type TurnStart } from "./turn-changes.ts";
import { TurnEnds } from "./turn-ends.ts";

/** Puts the last message of each turn that nobody watched in the inbox. Start it before states are first read. */
export function startReplies(
  core: Core,
  sessionParts: SessionParts,
  inbox: Inbox,
  prompter: Prompter,
  told: ToldTurns,
): TurnEnds {
  const { agents, sessions, events, reconciler } = sessionParts;
  const turnEnds = new TurnEnds(core, sessionParts, told);
  const items = new ReplyItems(inbox, async (id, prompt) => {
    const session = sessions.get(id);
    if (!session.pane && agents.of(session)?.prompts?.typing) await sessionParts.continueInTmux(session);
    await prompter.send(id, prompt);
  });
  const starts = new WeakMap<ListedSession, Promise<TurnStart | undefined>>();
  const conversations = new WeakMap(sessions.all().map((session) => [session, session.conversationId]));
  const withoutChanges = (err: unknown): undefined =>
    void core.log.warn({ err }, "a turn's changes could not be read");

  async function open(session: ListedSession, text: string): Promise<void> {
    const card = cardForReply(text);
    items.close(session.id, "gone");
    const item = { source: REPLY_SOURCE, key: newId(), sessionId: session.id, card, path: "direct" } as const;
    const { id } = inbox.open(item, () => told.note(session.conversationId));
    // The push does not wait for git.
    const start = await starts.get(session);
    const changes = start && (await readTurnChanges(start).catch(withoutChanges));
    if (changes) inbox.revise(id, { detail: { ...card.detail, changes } });
  }

  /** Closes a reply that the transcript has moved past, for when the next prompt's event was missed. */
  async function closeIfPassed(session: ListedSession): Promise<void> {
    const [item] = items.of(session.id);
    const last = item && (await agents.lastReply(session));
    const isPassed = item && (last === null || (last && last.at > item.createdAt));
    if (isPassed && inbox.isPending(item.id)) items.close(session.id, "answered-elsewhere");
  }

  turnEnds.on("watched", ({ id }) => items.close(id, "gone"));
  turnEnds.on("unwatched", (session, end) =>
    end.type === "replied" ? open(session, end.text) : ifThereIsRoom(() => told.note(session.conversationId)),
  );
  daily(core, () => told.forgetOld());

  events.on("event", ({ happening, subagent, headless, late }, session) => {
    // A prompt that the agent submits itself, as when a background task ends, does not close the reply.
    if (!session || subagent || headless || happening.type !== "prompted" || happening.text === null) return;
    items.close(session.id, "answered-elsewhere");
    // By now the turn may have changed files, and its card would say that it had not.
    if (late) starts.delete(session);
    else starts.set(session, noteTurnStart(session.cwd).catch(withoutChanges));
  });
  sessions.on("changed", (session, before) => {
    const earlier = conversations.get(session);
    conversations.set(session, session.conversationId);
    if (session.ending || (earlier && earlier !== session.conversationId)) items.close(session.id, "gone");
    else if (!session.heard && session.view.state !== before?.state) void closeIfPassed(session);
  });
  let missedAt = 0;
  events.on("missed", () => {
    missedAt = Date.now();
  });
  const mayHaveMissedPrompt = ({ id, heard }: ListedSession): boolean =>
    !heard || items.of(id).some(({ createdAt }) => createdAt < missedAt);
  reconciler.on("looked", (session) => {
    if (session.view.state === "working" && mayHaveMissedPrompt(session)) void closeIfPassed(session);
  });

  for (const { item } of inbox.addSource(REPLY_SOURCE, items)) {
    if (sessions.find(item.sessionId)?.ending !== null) inbox.close(item.id, "gone");
  }
  turnEnds.catchUpOnStored();
  for (const session of sessions.live()) void closeIfPassed(session);
  return turnEnds;
}
