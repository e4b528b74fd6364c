import { homedir } from "node:os";
import { MAX_RECENT_FOLDERS } from "../../shared/sessions/limits.ts";
import { type Agents, partOf } from "../agents/agents.ts";
import { capturePane } from "../tmux/capture.ts";
import { killPane } from "../tmux/panes.ts";
import type { Core } from "../transport/core.ts";
import { learnAccounts } from "./accounts.ts";
import { Continuer } from "./continue.ts";
import { EventIntake } from "./event-intake.ts";
import { InstalledAgents } from "./installed-agents.ts";
import { createLauncher, existingFolders, type Launch } from "./launch.ts";
import { Reconciler } from "./reconciler.ts";
import { type ListedSession, Sessions } from "./sessions.ts";
import { publishStaleScreens } from "./stale-screens.ts";

/** What other features use of the sessions. */
export interface SessionParts {
  agents: Agents;
  sessions: Sessions;
  reconciler: Reconciler;
  events: EventIntake;
  launch: Launch;
  /** Moves a session into tmux, and resolves once it takes prompts there. Its id stays. */
  continueInTmux(session: ListedSession): Promise<ListedSession>;
}

async function terminate(
  { agents, sessions, reconciler }: SessionParts,
  session: ListedSession,
): Promise<void> {
  let ending = "Closed from pocketdeck";
  await agents
    .of(session)
    ?.end?.(session)
    .catch((err: unknown) => {
      // Its terminal can be ended all the same. With none, nothing at all would have ended.
      if (!session.pane && !session.process) throw err;
      if (session.conversationId && session.status?.kind !== "idle")
        ending = "Closed, but its turn could not be stopped and may go on";
    });
  reconciler.discovery.expectExit(session);
  if (session.pane) await killPane(session.pane);
  else if (session.process) process.kill(session.process.pid, "SIGTERM");
  sessions.update(session, { pane: null, status: null, ending });
}

/** The reconciler is left for the caller to start, once every feature listens to it. */
export function startSessions(core: Core, agents: Agents): SessionParts {
  const { api } = core;
  const sessions = new Sessions(core, agents);
  const reconciler = new Reconciler(sessions, agents, core.log);
  const events = new EventIntake(sessions, reconciler);
  const installed = new InstalledAgents(agents);
  const launcher = createLauncher(core, agents, sessions, reconciler, installed);
  const continuer = new Continuer(agents, sessions, reconciler, launcher);
  const { launch } = launcher;
  const sessionParts: SessionParts = {
    agents,
    sessions,
    reconciler,
    events,
    launch,
    continueInTmux: (session) => continuer.continueInTmux(session),
  };
  learnAccounts(sessions, agents, core.log);

  api.handle(["GET /api/sessions", "GET /local/sessions"], () => ({ sessions: sessions.list() }));
  api.handle(["POST /api/sessions", "POST /local/sessions"], async ({ body }) => ({
    session: (await launch(body)).view,
  }));
  api.handle("PATCH /api/sessions/:id", ({ params, body }) => {
    const session = sessions.get(params.id);
    sessions.update(session, { name: body.title || null });
    return { session: session.view };
  });
  api.handle("DELETE /api/sessions/:id", async ({ params }) => {
    const wasEnded = sessions.get(params.id).ending;
    // Check afresh that the pane or pid to be killed still belongs to this session.
    await reconciler.survey();
    const session = sessions.get(params.id);
    if (wasEnded) sessions.unlist(session);
    else if (!session.ending) await terminate(sessionParts, session);
    return { ok: true };
  });
  api.handle("GET /api/sessions/:id/screen", async ({ params }) => {
    const { text, columns, rows } = await capturePane(sessions.paneOf(params.id), { colour: true });
    return { text, columns, rows };
  });
  api.handle("GET /local/sessions/:id/pane", ({ params }) => {
    const { socket, id } = sessions.paneOf(params.id);
    return { socket, pane: id };
  });
  api.handle("GET /api/sessions/:id/continue", ({ params }) => continuer.preview(sessions.get(params.id)));
  api.handle("POST /api/sessions/:id/continue", async ({ params }) => ({
    session: (await continuer.continueInTmux(sessions.get(params.id))).view,
  }));
  api.handle("GET /api/session-choices", async ({ query }) => {
    const agent = await installed.choose(query);
    return {
      agents: (await installed.list()).map(({ name, label }) => ({ value: name, label })),
      ...(await partOf(agent, "launching").offers()),
      accounts: agent.accounts?.known() ?? [],
    };
  });
  api.handle("GET /api/folders", async () => ({
    folders: (await existingFolders(sessions.recentFolders())).slice(0, MAX_RECENT_FOLDERS),
    home: homedir(),
  }));

  publishStaleScreens(core.link, sessions, reconciler.panes);
  return sessionParts;
}
