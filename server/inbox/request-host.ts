import type { Item } from "../../shared/inbox/contract.ts";
import { BY_RULE } from "../../shared/inbox/rules/describe.ts";
import { answerByRule, type RequestHost, type Rules } from "../agents/requests.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Inbox } from "./inbox.ts";
import type { ToldTurns } from "./told-turns.ts";

/** A session waits for as long as it has a request in the inbox, and gives the oldest as its reason. */
function markWaitingSessions(inbox: Inbox, sessions: Sessions): void {
  function mark({ sessionId }: Item): void {
    const session = sessions.find(sessionId);
    const oldest = inbox.pending().find((item) => item.sessionId === sessionId && item.kind !== "reply");
    if (session) sessions.update(session, { waitingOn: oldest?.title ?? null });
  }
  for (const item of inbox.pending()) mark(item);
  inbox.on("opened", mark).on("ended", mark);
}

/** The inbox and the rules, as every agent sees them. */
export function startRequestHost(
  inbox: Inbox,
  sessions: Sessions,
  rules: Rules,
  told: ToldTurns,
): RequestHost {
  markWaitingSessions(inbox, sessions);
  return {
    rules,
    addSource: (name, source) => inbox.addSource(name, source),
    raise: (request) => inbox.open(request),
    recordRuling: (request, ruling) =>
      inbox.record(request, {
        answer: answerByRule(ruling),
        deviceId: BY_RULE,
        deviceName: ruling.why,
        delivery: "unconfirmed",
      }),
    get: (id) => inbox.get(id),
    findByKey: (key) => inbox.findByKey(key),
    turnToldAt: (conversationId) => told.lastAt(conversationId),
    revise: (id, changes) => inbox.revise(id, changes),
    close: (id, ending) => inbox.close(id, ending),
    settle: (id, delivery) => inbox.settle(id, delivery),
    reportRun: (id, ran) => inbox.reportRun(id, ran),
  };
}
