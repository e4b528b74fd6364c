import { existsSync } from "node:fs";
import type { AgentHost, AgentParts } from "../agent.ts";
import type { AppServer } from "./app-server/client.ts";
import { Plans } from "./requests/plans.ts";
import { Requests } from "./requests/requests.ts";
import { NOT_COVERED } from "./requests/rules.ts";
import { modesOnOffer, setMode } from "./threads/modes.ts";
import type { Threads } from "./threads/threads.ts";
import { Turns } from "./threads/turns.ts";

/** The parts by which a person answers and steers a thread. */
export function createMainJob(host: AgentHost, server: AppServer, threads: Threads): AgentParts {
  const turns = new Turns(server, threads);
  const plans = new Plans(host, server, threads, turns);
  return {
    start() {
      new Requests(host.requests, server, threads, turns).start();
      plans.start();
      void server.start();
    },
    prompts: {
      async send(session, prompt) {
        await turns.send(await threads.whenStarted(session), prompt, () => plans.makeWay(session, prompt));
      },
    },
    interrupt: async (session) => turns.interrupt(threads.of(session)),
    end: async (session) => turns.halt(threads.of(session)),
    modes: {
      offered: modesOnOffer,
      async set(session, typed) {
        const { id, settings } = await threads.whenStarted(session);
        host.sessions.update(session, { mode: await setMode(server, id, typed, settings) });
      },
    },
    notCovered: () => (existsSync(server.home) ? NOT_COVERED : undefined),
  };
}
