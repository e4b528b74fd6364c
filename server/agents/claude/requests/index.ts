import { setTimeout as sleep } from "node:timers/promises";
import type { Item } from "../../../../shared/inbox/contract.ts";
import type { Inbox } from "../../../inbox/inbox.ts";
import type { Rules } from "../../../inbox/rules/index.ts";
import type { Tracking } from "../../../sessions/index.ts";
import type { Tracked } from "../../../sessions/sessions.ts";
import type { Core } from "../../../transport/core.ts";
import { readTarget } from "../calls/file-change.ts";
import type { ToolCall } from "../calls/tools.ts";
import { type HookEvent, parseHookEvent } from "../hooks/events.ts";
import { hookReply, NO_DECISION } from "../hooks/reply.ts";
import { HookSpool } from "../hooks/spool.ts";
import { guardCall, outcomeOf, putToRules, recordRuling } from "./by-rule.ts";
import { Desk, HOOK_SOURCE } from "./desk.ts";
import { Forms } from "./forms.ts";
import { HostQuestions } from "./host-questions.ts";
import type { Request } from "./judge.ts";
import { Prompt } from "./prompt.ts";
import { type Blockage, SCREEN_SOURCE } from "./screen-item.ts";
import { hookSource, screenSource } from "./sources.ts";

/** A call is held this long for a new session to be found, so that its later events come after it. */
const SESSION_WAIT_MS = 500;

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

  async function ask(desk: Desk, id: string, event: HookEvent, dropped: AbortSignal): Promise<string> {
    if (event.happening.type !== "asked") return forms.replyTo(desk.session, event, dropped);
    const { call } = event.happening;
    const key = `${desk.session.id}/${id}`;
    const earlier = inbox.findByKey(key);
    // The server died between storing an answer and sending it.
    if (earlier?.outcome && earlier.path === "direct") return hookReply(call, earlier.outcome.answer);
    const ruling = earlier ? undefined : await putToRules(rules.answer, call, event, desk.session.cwd);
    if (ruling?.effect === "allow" || ruling?.effect === "deny") {
      const outcome = outcomeOf(ruling);
      await recordRuling(desk, key, call, event, outcome);
      return hookReply(call, outcome.answer);
    }
    if (ruling?.effect === "ask") call.guard = ruling.why;
    const file = earlier ? undefined : await readTarget(call, desk.session.cwd);
    if (desk.session.ending) return NO_DECISION;
    const prompt = earlier
      ? desk.find((one) => one.key === key && one.pending)
      : desk.open(key, call, event, file);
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

  const logFailure = (err: unknown): void => core.log.error({ err }, "a hook's event could not be handled");
  const spool = new HookSpool(core.home, core.log);
  spool.on("event", (event) => hooks.receive(event).catch(logFailure)).on("lapse", rules.noteLapse);
  spool.start();
  core.onStop(() => spool.dispose());

  /** The answer does not wait for the call's session to be found, which may take tmux. */
  async function beforeCall(call: ToolCall, event: HookEvent, dropped: AbortSignal): Promise<string> {
    const received = hooks.receive(event).catch(logFailure);
    const known = sessions.live().find(({ conversationId }) => conversationId === event.conversationId);
    const { reply, record } = await guardCall(rules, call, event, known?.cwd);
    // A hook that has given up let its call through, and the spool counts that.
    const isHeard = !dropped.aborted;
    const recorded = received.then((session) => {
      const desk = isHeard && session ? deskOf(session) : undefined;
      return desk && record?.(desk);
    });
    await Promise.race([recorded.catch(logFailure), sleep(SESSION_WAIT_MS)]);
    return reply;
  }

  core.api.handle("POST /local/hook", async ({ context }) => {
    const event = parseHookEvent(await context.req.text());
    const dropped = context.req.raw.signal;
    spool.drain();
    if (event?.happening.type === "tool-started")
      return context.text(await beforeCall(event.happening.call, event, dropped));
    const desk = event && deskOf(await hooks.receive(event));
    // A headless run would stand still for as long as its hook was held.
    if (!desk || !event.askId || event.headless) return context.text(NO_DECISION);
    return context.text(await ask(desk, event.askId, event, dropped));
  });
}
