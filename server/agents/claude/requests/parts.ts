import type { Log } from "../../../platform/log.ts";
import type { SessionHost } from "../../agent.ts";
import type { RequestHost } from "../../requests.ts";
import type { AgentSession } from "../../session.ts";
import type { HookEvent } from "../hooks/events.ts";

/** All that this folder is handed. */
export interface RequestParts {
  host: RequestHost;
  sessions: Pick<
    SessionHost,
    "live" | "find" | "update" | "refresh" | "eventsMissed" | "someoneAtTerminal" | "on"
  >;
  hooks: {
    /** Applies an event to its session, tells the listeners, and gives that session. */
    receive(event: HookEvent): Promise<AgentSession | undefined>;
    on(type: "event", listener: (event: HookEvent, session: AgentSession | undefined) => void): void;
  };
  log: Log;
}
