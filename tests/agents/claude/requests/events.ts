// A short way to write down what happens to a session's requests.
import { step } from "../../../../server/agents/claude/requests/life.ts";
import { routeOf } from "../../../../server/agents/claude/requests/route.ts";

export const RULE = "╌".repeat(20);

export const bash = (command) => ({ tool: "Bash", input: { command } });

export const facts = (command, askedAt, more = {}) => ({
  call: bash(command),
  callId: `call ${command}`,
  subagentId: null,
  askedAt,
  askedBy: askedAt,
  seen: false,
  hidden: false,
  waitingSince: null,
  ...more,
});

export const BY_SUBAGENT = { subagentId: "sub", hidden: true };

export const file = (kind, since) => ({ kind, since, steadySince: since });

export const INPUT_BOX = { showing: "prompt", busy: true };

export const dialogFor = (command, queued = 1, description = "Run it") => ({
  showing: "dialog",
  dialog: {
    kind: "tool",
    heading: "Bash command",
    text: ["Bash command", description, RULE, command, RULE, "Do you want to proceed?"].join("\n"),
    whole: true,
    options: [
      { label: "Yes", meaning: "allow", position: 0 },
      { label: "No", meaning: "deny", position: 1 },
    ],
    numbered: true,
    cursor: 0,
    queued,
    fingerprint: command,
  },
});

/** A request's id is its command, unless `more` gives one. */
export const asked = (command, at, { id = command, ...more } = {}) => [
  at,
  { type: "raised", id, facts: facts(command, at, more) },
  { type: "hook-opened", id },
];

export const observed = (status, screen = undefined, someoneAtDesk = false) => ({
  type: "observed",
  status,
  screen,
  someoneAtDesk,
  wallAheadMs: 0,
  isBatchEndDue: false,
});

export const heard = (happening, subagentId = null) => ({
  type: "heard",
  happening,
  subagentId,
  missedAt: -1,
});
export const ran = (command) => heard({ type: "tool-ran", callId: `call ${command}`, call: bash(command) });
export const refused = (command) => heard({ type: "batch-ended", callIds: [`call ${command}`] });
export const ESCAPED = heard({ type: "interrupted", byRefusal: true });

/** A device's answer, which goes whichever way `routeOf` says. */
export const tap = (id, decision, shownPath = "direct") => ({ type: "tap", id, decision, shownPath });

const WORDS = {
  "end-hook": ({ answer }) => (answer ? `hook says ${answer.decision}` : "hook says nothing"),
  "close-card": ({ ending }) => ending,
  confirm: ({ delivery }) => delivery,
  "report-run": ({ ran }) => (ran ? "ran" : "did not run"),
};

/** Each row is a time, and the events at that time. `told` is what the agent and the inbox got to know. */
export function play(...rows) {
  let requests = [];
  let screen: unknown;
  const told = [];
  const paths = {};
  const find = (id) => requests.find((request) => request.id === id);

  function apply(event, now) {
    const result = step(requests, event, now);
    requests = result.requests;
    for (const effect of result.effects) {
      const { id } = effect.request;
      if (effect.type === "refresh-card") paths[id] = effect.path;
      if (effect.type in WORDS) told.push(`${id}: ${WORDS[effect.type](effect)}`);
    }
  }

  function answer({ id, decision, shownPath }, now) {
    const route = routeOf(find(id), { answer: { decision }, shownPath, since: now, screen }, now);
    if (route === "hook") return apply({ type: "answered-by-hook", id, answer: { decision } }, now);
    told.push(`${id}: ${route}`);
    if (route === "keys") apply({ type: "answered-by-keys", id }, now);
  }

  for (const [now, ...events] of rows) {
    for (const event of events) {
      if (event.type === "observed") screen = event.screen;
      (event.type === "tap" ? answer : apply)(event, now);
    }
  }
  return { told, paths, requests };
}
