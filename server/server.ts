import { join } from "node:path";
import { AppError } from "../shared/errors.ts";
import { type Pairing, startDevices } from "./access/devices/index.ts";
import { startAccess } from "./access/index.ts";
import type { AgentKind } from "./agents/agent.ts";
import { Agents } from "./agents/agents.ts";
import { claude } from "./agents/claude/index.ts";
import { codex } from "./agents/codex/index.ts";
import { startHost } from "./host/index.ts";
import { pruneAuditedTitles } from "./inbox/history/audited-titles.ts";
import { startHistory } from "./inbox/history/index.ts";
import { pruneSome } from "./inbox/history/retention.ts";
import { startInbox } from "./inbox/index.ts";
import { serveLeadUps } from "./inbox/lead-up.ts";
import { startPush } from "./inbox/push/index.ts";
import { prunePushAttempts } from "./inbox/push/retention.ts";
import { startReplies } from "./inbox/replies/index.ts";
import { startRequestHost } from "./inbox/request-host.ts";
import { RuleBook } from "./inbox/rules/book.ts";
import { startRules } from "./inbox/rules/index.ts";
import { ToldTurns } from "./inbox/told-turns.ts";
import { startLoops } from "./loop/index.ts";
import { startOneDeck } from "./machines/deck/index.ts";
import { farPreviews } from "./machines/forwarding/far-previews.ts";
import { FarScreens } from "./machines/forwarding/far-screens.ts";
import { startForwarding } from "./machines/forwarding/index.ts";
import { startLinks } from "./machines/link/index.ts";
import type { Config } from "./platform/config.ts";
import { openDatabase } from "./platform/database.ts";
import { tryLock } from "./platform/lock.ts";
import { openLog } from "./platform/log.ts";
import { VERSION } from "./platform/package.ts";
import { checkForDamage, storageFault } from "./platform/storage-faults.ts";
import { Undo } from "./platform/undo.ts";
import { completeFile } from "./repo/complete-file.ts";
import { startRepos } from "./repo/index.ts";
import { serveUndo } from "./repo/undo-routes.ts";
import { hostFor } from "./sessions/agent-host.ts";
import { startConversations } from "./sessions/conversation/index.ts";
import { startSessions } from "./sessions/index.ts";
import { startPreviews } from "./sessions/previews/index.ts";
import { forgetOldSessions } from "./sessions/retention.ts";
import { startSteering } from "./sessions/steering/index.ts";
import { startWorkspaces } from "./sessions/workspaces/index.ts";
import { startTerminal } from "./terminal/index.ts";
import { startTodos } from "./todos/index.ts";
import type { Core } from "./transport/core.ts";
import { daily } from "./transport/daily.ts";
import { Addresses } from "./transport/http/addresses.ts";
import { Api } from "./transport/http/api.ts";
import { APP_BUILD, serveApp } from "./transport/http/app-files.ts";
import { listenOnPort, listenOnSocket } from "./transport/listeners.ts";
import { Link } from "./transport/live-state.ts";
import { startRetention } from "./transport/retention.ts";
import { Tunnel } from "./transport/tunnel/tunnel.ts";

/** The first is the one that starts where a person names none. */
const AGENTS: AgentKind[] = [claude, codex];

export interface RunningServer {
  core: Core;
  pairing: Pairing;
  tunnel: Tunnel;
  stop(): Promise<void>;
}

/** Wires the features together, and listens on the port and the Unix socket. */
export async function startServer(home: string, config: Config, kinds = AGENTS): Promise<RunningServer> {
  const unlock = tryLock(join(home, "server.lock"));
  if (!unlock) {
    const fix = "Stop that one, or set POCKETDECK_HOME to another folder.";
    throw new AppError("already_running", `pocketdeck is already running on ${home}. ${fix}`);
  }
  const log = openLog(home);
  const db = openDatabase(home, (warning) => {
    log.error(warning);
    console.error(warning);
  });
  const cleanUps: (() => unknown)[] = [unlock, () => db.$client.close()];
  const addresses = new Addresses(config.publicUrl ?? null);
  const api = new Api(addresses, log, home);
  const link = new Link(APP_BUILD);
  const core: Core = {
    home,
    config,
    db,
    log,
    api,
    link,
    addresses,
    undo: new Undo(home),
    onStop: (cleanUp) => cleanUps.push(cleanUp),
  };
  process.on("unhandledRejection", (err) => log.error({ err }, "unhandled rejection"));
  process.on("uncaughtException", (err) => {
    log.error({ err }, "uncaught exception");
    // A timer that cannot write is no reason to drop every hook and terminal.
    if (!storageFault(err, home)) throw err;
  });

  api.handle("GET /api/health", () => ({ ok: true, version: VERSION }));
  api.socket("GET /api/link", () => (socket) => link.accept(socket));
  const pairing = startDevices(core);
  const links = startLinks(core);
  const { others, toHome } = startForwarding(core, links);
  const agents = new Agents(kinds);
  const sessionParts = startSessions(core, agents);
  const placements = startWorkspaces(core, sessionParts);
  const inbox = startInbox(core, sessionParts.sessions);
  toHome.lastOfItem = (id) => inbox.lastShown(id);
  startHistory(core, sessionParts, inbox);
  const ruleBook = new RuleBook(core, () => Boolean(links.home.current()));
  const rules = startRules(core, sessionParts, ruleBook);
  const toldTurns = new ToldTurns(db);
  const requests = startRequestHost(inbox, sessionParts.sessions, rules, toldTurns);
  agents.create((name) => hostFor(name, core, sessionParts, requests));
  const prompter = startTerminal(
    core,
    sessionParts,
    (device, onChange) => new FarScreens(others, device, onChange),
  );
  const turnEnds = startReplies(core, sessionParts, inbox, prompter, toldTurns);
  for (const agent of agents.all) agent.start();
  const notifier = startPush(core, { inbox, sessionParts, turnEnds, devices: pairing.devices });
  startOneDeck(core, { ...links, others, toHome, inbox, notifier, ruleBook, placements });
  const loops = startLoops(core, inbox, notifier, agents, rules);
  const todos = startTodos(core, sessionParts);
  startConversations(core, sessionParts);
  serveLeadUps(core, sessionParts, inbox);
  startSteering(core, sessionParts, completeFile);
  startPreviews(core, sessionParts, farPreviews(others, toHome));
  startRepos(core, sessionParts, loops);
  serveUndo(core);
  startAccess(
    core,
    pairing,
    (id) =>
      (
        inbox.pending().find((item) => item.id === id) ??
        sessionParts.sessions.find(id)?.view ??
        others.find("inbox", id) ??
        others.find("sessions", id)
      )?.title,
  );
  const tunnel = new Tunnel(core);
  startHost(core, { sessionParts, inbox, notifier, tunnel, todos, links, devices: pairing.devices });
  startRetention(core, [
    (db, now) => pruneSome(db, config.historyDays, now),
    (db, now) => prunePushAttempts(db, config.historyDays, now),
    forgetOldSessions,
    (db, now) => pruneAuditedTitles(db, config.historyDays, now),
  ]);
  daily(core, () => checkForDamage(db.$client, home));
  serveApp(api.remote);

  // Nobody is shown the stored states before they have been checked.
  await sessionParts.reconciler.start();
  core.onStop(() => sessionParts.reconciler.dispose());
  await listenOnPort(core);
  await listenOnSocket(core);
  links.connect();
  log.info({ version: VERSION, port: addresses.port }, "serving");

  const stop = async (): Promise<void> => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  return { core, pairing, tunnel, stop };
}
