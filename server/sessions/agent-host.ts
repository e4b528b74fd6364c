import type { Session } from "../../shared/sessions/contract.ts";
import type { AgentHost, SessionHost } from "../agents/agent.ts";
import type { RequestHost } from "../agents/requests.ts";
import type { Core } from "../transport/core.ts";
import type { SessionParts } from "./index.ts";
import type { ListedSession } from "./sessions.ts";

const MESSAGE_ROUTES = { hook: "POST /local/hook", "status-line": "POST /local/status-line" } as const;

function sessionsOf(name: string, { agents, sessions, reconciler, events }: SessionParts): SessionHost {
  const isShown = ({ agent }: ListedSession): boolean => agent === name || agent === null;
  return {
    live: () => sessions.live().filter(isShown),
    find(id) {
      const session = sessions.find(id);
      return session && isShown(session) ? session : undefined;
    },
    receive: (event) => events.receive(agents.get(name), event),
    update: (session, facts) => sessions.update(session, facts),
    reportUsage: ({ id }, usage) => void events.emit("usage", sessions.get(id), usage),
    refresh: () => reconciler.applyReports(),
    reportsChanged: () => reconciler.reportsChanged(),
    eventsMissed: (since) => void events.emit("missed", since),
    someoneAtTerminal: (session) => reconciler.someoneAtTerminal(session),
    on(type, listener: (session: ListedSession, before: Session | null) => void) {
      if (type === "looked") reconciler.on(type, (session) => isShown(session) && listener(session, null));
      else sessions.on(type, (session, before) => isShown(session) && listener(session, before));
    },
  };
}

/** Builds all that the agent called `name` may use of the server. */
export function hostFor(
  name: string,
  core: Core,
  sessionParts: SessionParts,
  requests: RequestHost,
): AgentHost {
  const { home, config, log, api, onStop } = core;
  return {
    home,
    config,
    log,
    onStop,
    requests,
    sessions: sessionsOf(name, sessionParts),
    onMessage: (kind, handle) =>
      api.handle(MESSAGE_ROUTES[kind], async ({ context }) => {
        const body = await context.req.text().catch((err: NodeJS.ErrnoException) => {
          // An agent may kill its script at any moment, which is no fault of the server's.
          if (err.code !== "ECONNRESET") throw err;
        });
        const reply = body === undefined ? undefined : await handle(body, context.req.raw.signal);
        return reply === undefined ? context.body(null, 204) : context.text(reply);
      }),
  };
}
