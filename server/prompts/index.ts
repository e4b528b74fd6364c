import type { Answer, Item } from "../../shared/inbox/contract.ts";
import { MAX_DETAIL_BYTES } from "../../shared/inbox/limits.ts";
import { cardForCall } from "../claude/cards.ts";
import { type AgentEvent, parseHookEvent, type ToolCall } from "../claude/hook-events.ts";
import { hookReply, NO_DECISION } from "../claude/hook-reply.ts";
import type { Core } from "../core/core.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Rules } from "../rules/index.ts";
import type { Tracking } from "../sessions/index.ts";
import type { Tracked } from "../sessions/sessions.ts";
import { Desk, HOOK_SOURCE } from "./desk.ts";
import { Forms } from "./forms.ts";
import { HostQuestions } from "./host-questions.ts";
import type { Request } from "./judge.ts";
import { Prompt } from "./prompt.ts";
import { type Blockage, SCREEN_SOURCE } from "./screen-item.ts";
import { hookSource, screenSource } from "./sources.ts";

/** Turns what Claude Code asks into inbox items, and carries their answers back. */
export function startPrompts(core: Core, tracking: Tracking, inbox: Inbox, rules: Rules): void {
  const { sessions, reconciler, hooks } = tracking;
  const desks = new Map<Tracked, Desk>();

  function deskOf(session: Tracked | undefined): Desk | undefined {
    if (!session || session.ending) return undefined;
    if (!desks.has(session)) desks.set(session, new Desk(session, { inbox, tracking, forms, log: core.log }));
    return desks.get(session);
  }
  const deskFor = (item: Item): Desk | undefined => deskOf(sessions.find(item.sessionId));

  function showWaiting({ sessionId }: Item): void {
    const session = sessions.find(sessionId);
    const oldest = inbox.pending().find((item) => item.sessionId === sessionId && item.kind !== "reply");
    if (session) sessions.update(session, { waitingOn: oldest?.title ?? null });
  }

  /** Undefined when a person has to be asked. */
  async function answerByRule(
    desk: Desk,
    key: string,
    call: ToolCall,
    event: AgentEvent,
  ): Promise<Answer | undefined> {
    if (!event.cwd || Buffer.byteLength(JSON.stringify(call)) > MAX_DETAIL_BYTES) return undefined;
    const card = cardForCall(call, event.subagent?.type ?? null);
    const outcome = await rules.answer(card, { session: desk.session.cwd, current: event.cwd });
    if (outcome) desk.record(key, call, event, card, outcome);
    return outcome?.answer;
  }

  async function ask(desk: Desk, id: string, event: AgentEvent, dropped: AbortSignal): Promise<string> {
    if (event.happening.type !== "asked") return forms.replyTo(desk.session, event, dropped);
    const { call } = event.happening;
    const key = `${desk.session.id}/${id}`;
    const earlier = inbox.findByKey(key);
    // The server died between storing an answer and sending it.
    if (earlier?.outcome && earlier.path === "direct") return hookReply(call, earlier.outcome.answer);
    const ruled = !earlier && rules.any() && (await answerByRule(desk, key, call, event));
    if (ruled) return hookReply(call, ruled);
    if (desk.session.ending) return NO_DECISION;
    const prompt = earlier ? desk.find((one) => one.key === key && one.pending) : desk.open(key, call, event);
    desk.followUp();
    const reply = await prompt?.hold(dropped);
    if (dropped.aborted && !stopped) desk.followUp();
    return reply ?? NO_DECISION;
  }

  for (const item of inbox.pending()) showWaiting(item);
  inbox.on("opened", showWaiting).on("ended", showWaiting);
  // Restored items are judged by the session files as they are now.
  reconciler.readFiles();
  const forms = new Forms(inbox, tracking);
  new HostQuestions(inbox, tracking, core.log);
  for (const { item, key, memo } of inbox.addSource(HOOK_SOURCE, hookSource(deskFor))) {
    const desk = deskFor(item);
    if (desk) desk.restore(new Prompt(inbox, item.id, key, memo as Request));
    else inbox.close(item.id, "gone");
  }
  for (const { item, memo } of inbox.addSource(SCREEN_SOURCE, screenSource(deskFor))) {
    const desk = deskFor(item);
    if (desk) desk.screenItem.current = { itemId: item.id, blockage: memo as Blockage };
    else inbox.close(item.id, "gone");
  }

  hooks.on("event", (event, session) => deskOf(session)?.hear(event));
  reconciler.on("looked", (session) => deskOf(session)?.glance());
  sessions.on("changed", (session, before) => {
    const desk = desks.get(session);
    desk?.noteMode();
    if (session.ending && desks.delete(session)) desk?.close();
    else if (session.view.state === "waiting" && before?.state !== "waiting") desk?.followUp();
  });

  let stopped = false;
  core.onStop(() => {
    stopped = true;
    for (const desk of desks.values()) desk.dispose();
  });

  core.api.handle("POST /local/hook", async ({ context }) => {
    const event = parseHookEvent(await context.req.text());
    const desk = event && deskOf(await hooks.receive(event));
    // A headless run would stand still for as long as its hook was held.
    if (!desk || !event.askId || event.headless) return context.text(NO_DECISION);
    return context.text(await ask(desk, event.askId, event, context.req.raw.signal));
  });
}
