import { join } from "node:path";
import { AppError } from "../shared/errors.ts";
import { startConversations } from "./conversation/index.ts";
import { serveLeadUps } from "./conversation/lead-up.ts";
import { Addresses } from "./core/addresses.ts";
import type { Config } from "./core/config.ts";
import type { Core } from "./core/core.ts";
import { daily } from "./core/daily.ts";
import { openDatabase } from "./core/database.ts";
import { tryLock } from "./core/lock.ts";
import { openLog } from "./core/log.ts";
import { VERSION } from "./core/package.ts";
import { startRetention } from "./core/retention.ts";
import { checkForDamage, storageFault } from "./core/storage-faults.ts";
import { Undo } from "./core/undo.ts";
import { startDeck } from "./deck/index.ts";
import { type Pairing, startDevices } from "./devices/index.ts";
import { startHistory } from "./history/index.ts";
import { pruneSome } from "./history/retention.ts";
import { Api } from "./http/api.ts";
import { APP_BUILD, serveApp } from "./http/app-files.ts";
import { openLocalDoor, openTcpDoor } from "./http/doors.ts";
import { startInbox } from "./inbox/index.ts";
import { Link } from "./link/link.ts";
import { startLoops } from "./loop/index.ts";
import { startPrompts } from "./prompts/index.ts";
import { startPush } from "./push/index.ts";
import { prunePushAttempts } from "./push/retention.ts";
import { startReplies } from "./replies/index.ts";
import { startRepos } from "./repo/index.ts";
import { startRules } from "./rules/index.ts";
import { startSessions } from "./sessions/index.ts";
import { forgetOldSessions } from "./sessions/retention.ts";
import { startSteering } from "./steering/index.ts";
import { startTerminal } from "./terminal/index.ts";
import { startTodos } from "./todos/index.ts";
import { startTrust } from "./trust/index.ts";
import { pruneAuditedTitles } from "./trust/retention.ts";
import { Tunnel } from "./tunnel/tunnel.ts";
import { serveUndo } from "./undo/index.ts";
import { startUpkeep } from "./upkeep/index.ts";

export interface RunningServer {
  core: Core;
  pairing: Pairing;
  tunnel: Tunnel;
  stop(): Promise<void>;
}

/** Wires the features together, and opens the two doors. */
export async function startServer(home: string, config: Config): Promise<RunningServer> {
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
  const tracking = startSessions(core);
  startDeck(core, tracking);
  const inbox = startInbox(core);
  startHistory(core, tracking, inbox);
  const prompter = startTerminal(core, tracking);
  const turnEnds = startReplies(core, tracking, inbox, prompter);
  startPrompts(core, tracking, inbox, startRules(core));
  const notifier = startPush(core, { inbox, tracking, turnEnds, devices: pairing.devices });
  const loops = startLoops(core, inbox, notifier);
  const todos = startTodos(core, tracking);
  startConversations(core, tracking);
  serveLeadUps(core, tracking.sessions, inbox);
  startSteering(core, tracking);
  startRepos(core, tracking, loops);
  serveUndo(core);
  startTrust(core, pairing, inbox, tracking);
  const tunnel = new Tunnel(core);
  startUpkeep(core, { tracking, inbox, notifier, tunnel, todos, devices: pairing.devices });
  startRetention(core, [
    (db, now) => pruneSome(db, config.historyDays, now),
    (db, now) => prunePushAttempts(db, config.historyDays, now),
    forgetOldSessions,
    pruneAuditedTitles,
  ]);
  daily(core, () => checkForDamage(db.$client, home));
  serveApp(api.remote);

  // Nobody is shown the stored states before they have been checked.
  await tracking.reconciler.start();
  core.onStop(() => tracking.reconciler.dispose());
  await openTcpDoor(core);
  await openLocalDoor(core);
  log.info({ version: VERSION, port: addresses.port }, "serving");

  const stop = async (): Promise<void> => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  return { core, pairing, tunnel, stop };
}
