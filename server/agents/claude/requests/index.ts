// Where Claude Code's hooks come in. A request goes on to session-requests.ts, and its answer comes
// back through answers.ts.
import { setTimeout as sleep } from "node:timers/promises";
import type { Item } from "../../../../shared/inbox/contract.ts";
import { steadyNow } from "../../../platform/clock.ts";
import { newId } from "../../../platform/ids.ts";
import { answerByRule } from "../../requests.ts";
import type { AgentSession } from "../../session.ts";
import { readTarget } from "../calls/file-change.ts";
import { nobodyCanBeAsked } from "../calls/rule-subject.ts";
import type { ToolCall } from "../calls/tools.ts";
import { type HookEvent, parseHookEvent } from "../hooks/events.ts";
import { guardReply, hookReply, NO_DECISION } from "../hooks/reply.ts";
import { HookSpool } from "../hooks/spool.ts";
import { hookSource, screenSource } from "./answers.ts";
import { Forms } from "./forms.ts";
import { HostQuestions } from "./host-questions.ts";
import type { RequestParts } from "./parts.ts";
import type { Facts } from "./request.ts";
import { ruleBeforeCall, ruleOnRequest } from "./rules.ts";
import { HOOK_SOURCE, replyFor, SessionRequests } from "./session-requests.ts";
import { type DialogIdentity, SCREEN_SOURCE } from "./unhooked-dialog.ts";

/** A call is held this long for a new session to be found, so that its later events come after it. */
const SESSION_WAIT_MS = 500;

export interface Requests {
  /** Takes what the hook script sends, and resolves with what it is to print. */
  handleHook(body: string, dropped: AbortSignal): Promise<string>;
  dispose(): void;
}

/** Raises what Claude Code asks of a person, and carries the answers back. `home` is the data folder. */
export function startRequests(parts: RequestParts, home: string): Requests {
  const { host, sessions, hooks, log } = parts;
  const bySession = new Map<AgentSession, SessionRequests>();
  const spool = new HookSpool(home, log);
  const logFailure = (err: unknown): void => log.error({ err }, "a hook's event could not be handled");
  let disposed = false;
  let missedAt = 0;

  async function handleHook(body: string, dropped: AbortSignal): Promise<string> {
    const event = parseHookEvent(body);
    spool.drain();
    if (!event) return NO_DECISION;
    const { happening, askId } = event;
    if (happening.type === "tool-started") return beforeCall(happening.call, event, dropped);
    const requests = requestsOf(await hooks.receive(event));
    // A headless run would stand still for as long as its hook was held.
    if (!requests || !askId || event.headless) return NO_DECISION;
    if (happening.type !== "asked") return forms.replyTo(requests.session, event, dropped);
    return ask(requests, `${requests.session.id}/${askId}`, happening.call, event, dropped);
  }

  /**
   * Applies the denies and asks to a call that is starting. It waits only briefly for the call's session to
   * be found.
   */
  async function beforeCall(call: ToolCall, event: HookEvent, dropped: AbortSignal): Promise<string> {
    // From now, so that it adds nothing to a slow ruling: the hook gives up soon after that.
    const waitedEnough = sleep(SESSION_WAIT_MS);
    const received = event.isLoopRun ? Promise.resolve() : hooks.receive(event).catch(logFailure);
    const began = sessions.live().find(({ conversationId }) => conversationId === event.conversationId)?.cwd;
    const ruling = await ruleBeforeCall(host.rules, call, event, began);
    const refusal = ruling?.effect === "ask" && !nobodyCanBeAsked(event) ? undefined : ruling;
    // A hook that has given up let its call through, and the spool counts that.
    const isHeard = !dropped.aborted;
    const recorded = received.then((session) => {
      const requests = session ? requestsOf(session) : undefined;
      if (!refusal || !isHeard || !requests) return undefined;
      return requests.record(requests.arrive(`${requests.session.id}/${newId()}`, call, event), refusal);
    });
    await Promise.race([recorded.catch(logFailure), waitedEnough]);
    if (refusal) return guardReply("deny", answerByRule(refusal).message ?? refusal.why);
    return ruling ? guardReply("ask", ruling.why) : NO_DECISION;
  }

  /** `key` stays the same when the script asks again, after a restart of the server. */
  async function ask(
    requests: SessionRequests,
    key: string,
    call: ToolCall,
    event: HookEvent,
    dropped: AbortSignal,
  ): Promise<string> {
    const { session } = requests;
    let item = host.findByKey(key);
    // The server died between storing an answer and sending it.
    if (item?.outcome && item.path === "direct") return replyFor(item, call, item.outcome.answer);
    if (!item) {
      const arrival = requests.arrive(key, call, event);
      const ruling = await ruleOnRequest(host.rules, call, event, session.cwd);
      if (ruling && ruling.effect !== "ask") {
        await requests.record(arrival, ruling);
        return hookReply(call, answerByRule(ruling));
      }
      const file = await readTarget(call, session.cwd);
      if (session.ending) return NO_DECISION;
      const guarded = ruling ? { ...arrival, call: { ...call, guard: ruling.why } } : arrival;
      item = requests.raise(guarded, file, dropped.aborted);
    }
    requests.observeSoon();
    const reply = item ? await requests.holdHook(item.id, dropped) : NO_DECISION;
    if (dropped.aborted && !disposed) requests.observeSoon();
    return reply;
  }

  function requestsOf(session: AgentSession | undefined): SessionRequests | undefined {
    if (!session || session.ending) return undefined;
    if (!bySession.has(session)) bySession.set(session, new SessionRequests(session, parts, forms));
    return bySession.get(session);
  }
  const requestsFor = (item: Item): SessionRequests | undefined => requestsOf(sessions.find(item.sessionId));

  // Requests that were waiting when the server stopped are checked against the current session files.
  sessions.refresh();
  const forms = new Forms(parts);
  new HostQuestions(parts);
  for (const { item, memo } of host.addSource(HOOK_SOURCE, hookSource(requestsFor))) {
    const requests = requestsFor(item);
    if (!requests) host.close(item.id, "gone");
    else
      requests.dispatch({
        type: "restored",
        id: item.id,
        facts: memo as Facts,
        status: requests.session.status,
      });
  }
  for (const { item, memo } of host.addSource(SCREEN_SOURCE, screenSource(requestsFor))) {
    const requests = requestsFor(item);
    if (!requests) host.close(item.id, "gone");
    else requests.unhooked.restore(item.id, memo as DialogIdentity);
  }

  hooks.on("event", (event, session) => {
    if (session) forms.hear(session, event);
    requestsOf(session)?.hear(event, missedAt);
  });
  sessions.on("looked", (session) => requestsOf(session)?.check());
  sessions.on("changed", (session, before) => {
    const requests = bySession.get(session);
    requests?.noteMode();
    if (session.ending && bySession.delete(session)) requests?.end();
    else if (session.view.state === "waiting" && before?.state !== "waiting") requests?.observeSoon();
  });
  spool.on("event", (event) => hooks.receive(event).catch(logFailure)).on("lapse", host.rules.noteLapse);
  spool.on("missed", (since) => {
    missedAt = steadyNow();
    for (const requests of bySession.values()) requests.dispatch({ type: "events-missed", since });
    sessions.eventsMissed(since);
  });
  spool.start();

  return {
    handleHook,
    dispose() {
      disposed = true;
      spool.dispose();
      for (const requests of bySession.values()) requests.dispose();
    },
  };
}
