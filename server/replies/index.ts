import { RECENT_TURN_MS } from "../../shared/inbox/limits.ts";
import type { Core } from "../core/core.ts";
import { newId } from "../core/ids.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Tracked } from "../sessions/sessions.ts";
import type { Prompter } from "../terminal/prompter.ts";
import { cardForReply } from "./card.ts";
import { readLastReply } from "./last-reply.ts";
import { REPLY_SOURCE, ReplyItems } from "./reply-items.ts";
import { noteTurnStart, readTurnChanges, type TurnStart } from "./turn-changes.ts";
import { TurnEnds } from "./turn-ends.ts";

/** The same after a restart, for as long as the session stays at rest. */
const keyOf = ({ id, view }: Tracked): string => `${id}/reply/${view.since}`;

/** Puts the last message of each turn that nobody watched in the inbox. Start it before states are first read. */
export function startReplies(core: Core, tracking: Tracking, inbox: Inbox, prompter: Prompter): TurnEnds {
  const { sessions, hooks } = tracking;
  const turnEnds = new TurnEnds(core, tracking);
  const items = new ReplyItems(inbox, async (id, prompt) => {
    // An answer has to be typed, which takes tmux.
    if (!sessions.get(id).pane) await tracking.continueInTmux(sessions.get(id));
    await prompter.send(id, prompt);
  });
  const starts = new WeakMap<Tracked, Promise<TurnStart | undefined>>();
  const conversations = new WeakMap(sessions.all().map((session) => [session, session.conversationId]));
  const withoutChanges = (err: unknown): undefined =>
    void core.log.warn({ err }, "a turn's changes could not be read");

  async function open(session: Tracked, text: string): Promise<void> {
    const card = cardForReply(text);
    items.close(session.id, "gone");
    const key = inbox.findByKey(keyOf(session)) ? newId() : keyOf(session);
    const { id } = inbox.open({ source: REPLY_SOURCE, key, sessionId: session.id, card, path: "direct" });
    // The push does not wait for git.
    const start = await starts.get(session);
    const changes = start && (await readTurnChanges(start).catch(withoutChanges));
    if (changes) inbox.revise(id, { detail: { ...card.detail, changes } });
  }

  /** Turns may have begun and ended while the server was down, and one may have been about to be told of. */
  async function catchUp(session: Tracked): Promise<void> {
    const { state, since } = session.view;
    const [item] = items.of(session.id);
    const isUntold = Date.now() - since < RECENT_TURN_MS && !inbox.findByKey(keyOf(session));
    if (state === "idle") turnEnds.expectReply(session, isUntold ? since - RECENT_TURN_MS : since);
    const last = item && (await readLastReply(session));
    if (item && (last === null || (last && last.at > item.createdAt)))
      inbox.close(item.id, "answered-elsewhere");
  }

  turnEnds.on("watched", ({ id }) => items.close(id, "gone"));
  turnEnds.on("unwatched", (session, end) => end.type === "replied" && open(session, end.text));

  hooks.on("event", ({ happening, subagent, headless }, session) => {
    // A prompt of the agent's own, as when a background task ends, answers nothing.
    if (!session || subagent || headless || happening.type !== "prompted" || happening.text === null) return;
    items.close(session.id, "answered-elsewhere");
    starts.set(session, noteTurnStart(session.cwd).catch(withoutChanges));
  });
  sessions.on("changed", (session, before) => {
    const earlier = conversations.get(session);
    conversations.set(session, session.conversationId);
    const isWorking = session.view.state === "working" && before?.state !== "working";
    if (session.ending || (earlier && earlier !== session.conversationId)) items.close(session.id, "gone");
    else if (isWorking && !session.heard) items.close(session.id, "answered-elsewhere");
  });

  for (const { item } of inbox.addSource(REPLY_SOURCE, items)) {
    if (sessions.find(item.sessionId)?.ending !== null) inbox.close(item.id, "gone");
  }
  for (const session of sessions.live()) void catchUp(session);
  return turnEnds;
}
