import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../server/platform/processes.ts";
import { createRepo } from "../repo/fixture.ts";
import { installCopy, settableClock } from "../support/faults.ts";
import { startPushService } from "../support/push-service.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { clientFor, startServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { createAgent } from "./agent.ts";
import { startDevice } from "./device.ts";
import { diceFor } from "./dice.ts";
import { Ledger } from "./ledger.ts";
import { startRealAgent } from "./real-agent.ts";
import { measureResources } from "./resources.ts";
import { openStage } from "./stage.ts";
import { EVERY_SESSION, openTrace } from "./trace.ts";
import { prepareTroubles, type Trouble } from "./troubles.ts";
import { openWire } from "./wire.ts";

export interface SoakSize {
  seed: number;
  /** Requests and replies together. */
  items: number;
  sessions: number;
  devices: number;
  /** How long the server is left idle before it is measured. */
  restMs: number;
  /** How many times as often as usual each trouble comes, apart from the restarts. */
  trouble?: number;
}

/** A restart would hide a leak, so the kills come first, and one process serves the rest. */
const KILLED_UNTIL = 0.25;
const CLOCK_SET_UNTIL = 0.4;
const WARM_AT = 0.7;

/** More of these would leave the server no time to serve, and the devices none to reconnect. */
const RESTARTS = ["kill", "moveDataFolder"];

/** How often each comes, in milliseconds. None of them should hold anything up. */
const BURDENS = { blockProject: 15_000, askLargeWrite: 15_000, installBuild: 60_000 };

export async function soak(sandbox: Sandbox, size: SoakSize, progress = (_done: number) => {}) {
  const { seed } = size;
  const ledger = new Ledger();
  const pushService = await startPushService(sandbox);
  await sandbox.pocketdeck("hooks", "install");
  const clock = settableClock(sandbox);
  const installed = installCopy(sandbox);
  const trace = openTrace(sandbox);
  const logPath = join(sandbox.dataDir, "logs", "server.log");
  const probes = [join(import.meta.dirname, "collect-probe.mjs"), clock.probe, trace.probe];
  const NODE_OPTIONS = probes.map((probe) => `--import=${JSON.stringify(probe)}`).join(" ");
  const server = await startServer({ ...sandbox, cli: installed.cli, env: { ...sandbox.env, NODE_OPTIONS } });

  const devices = [];
  for (let at = 0; at < size.devices; at++) {
    const name = `device-${at}`;
    const paired = await server.pair("full", name);
    const push = pushService.subscribe();
    await paired.post("/api/push/subscription", push.subscription);
    const wire = await openWire(sandbox, server.port);
    const client = clientFor(wire.url, paired.cookie);
    const device = startDevice({ name, seed, client, pushes: push.received, ledger });
    sandbox.onDispose(device.stop);
    devices.push({ ...device, client, wire, push });
  }
  const { client } = devices[0];
  const rule = await client.post("/api/rules", { effect: "deny", tool: "Read", pattern: ".env" });
  if (rule.status !== 200) throw new Error(`The rule was refused: ${JSON.stringify(rule.body)}`);

  const repo = await createRepo(sandbox, { "a.txt": "one\n" }, sandbox.folder("repo"));
  const real = await startRealAgent(sandbox, client, ledger);
  const troubles = prepareTroubles({ sandbox, server, devices, ledger, clock, installed, repo: repo.root });
  const setting = { ledger, isTmuxStopped: troubles.isTmuxStopped, trace };
  const agents = [];
  for (let at = 0; at < size.sessions; at++) {
    const cwd = at === 0 ? repo.root : join(sandbox.project, `session-${at}`);
    mkdirSync(cwd, { recursive: true });
    const stage = await openStage(sandbox, `session-${at}`, { now: clock.now, inTmux: at % 4 !== 1, cwd });
    stage.show();
    stage.report("busy");
    await stage.hook("SessionStart").printed;
    const { id } = await client.session({ cwd });
    agents.push({ stage, takeTurn: createAgent(stage, id, setting) });
  }

  /** Cards that were still shown when nothing waited any more. */
  const leftOver = new Set<string>();
  let turns = 0;
  const count = () => ledger.asked.length + ledger.said.size;
  const tmuxPid = Number(await sandbox.tmux("display", "-p", "#{pid}"));
  /** Plays up to a share of the whole, while each kind of trouble comes at least once, and then every so often. */
  async function play(share: number, kinds: Partial<Record<Trouble, number>>) {
    const isDone = () => ledger.gaveUp || count() >= size.items * share;
    const all = { upsetLink: 1000, failPushes: 3000, ...kinds };
    const waiting = new Set(Object.keys(all));
    const upsetting = Object.entries(all).map(async ([kind, everyMs]) => {
      const dice = diceFor(seed, `${kind} ${share}`);
      await sleep(dice.between(500, 3000));
      do {
        const note = (text: string) => kind in kinds && trace.note(EVERY_SESSION, `trouble ${kind} ${text}`);
        note("begins");
        await troubles.cause(kind as Trouble, dice);
        note("ends");
        waiting.delete(kind);
        const pauseMs =
          (dice.between(0.3, 1.7) * everyMs) / (RESTARTS.includes(kind) ? 1 : (size.trouble ?? 1));
        await until(isDone, { timeoutMs: pauseMs }).catch(() => {});
      } while (!isDone());
    });
    // The real CLI's clock cannot be set along with the server's.
    const players = kinds.setClock ? agents : [...agents, real];
    const playing = players.map(async ({ takeTurn }) => {
      while (!isDone() || (waiting.size && !ledger.gaveUp)) {
        progress(count());
        await takeTurn(`p${++turns}`, diceFor(seed, `p${turns}`));
      }
    });
    try {
      await Promise.all([...playing, ...upsetting]);
      if (!isAlive(server.pid())) throw new Error(`The server died by itself:\n${server.output()}`);
    } catch (cause) {
      throw new Error(`The soak broke off. Its trace is in ${trace.keep([], logPath)}`, { cause });
    }
    troubles.resetClock();
  }
  async function measureAtRest() {
    await Promise.all(devices.map((device) => device.settled()));
    // Idle HTTP connections come and go with the traffic. Each device's link comes back.
    for (const { wire } of devices) wire.drop();
    // A file thread holds four descriptors, and a blocked project may have cost the server its only one.
    const call = { tool_name: "Read", tool_input: { file_path: "notes.txt" }, tool_use_id: "at-rest" };
    await agents.at(-1).stage.tell("PreToolUse", call);
    await agents.at(-1).stage.tell("PostToolBatch", { tool_calls: [call] });
    await sleep(size.restMs);
    process.kill(server.pid(), "SIGUSR2");
    await until(() => devices.every(({ link }) => link.isFresh()));
    const cardsLeft = () => devices.flatMap(({ link }) => [...link.cards.values()]);
    await until(() => !cardsLeft().length, { timeoutMs: 5000 }).catch(() => {});
    for (const card of cardsLeft()) leftOver.add(JSON.stringify(card));
    return measureResources(server.pid(), () => [
      tmuxPid,
      ...agents.flatMap(({ stage }) => [...stage.hooks]),
    ]);
  }

  await play(KILLED_UNTIL, { kill: 10_000, moveDataFolder: 60_000 });
  await play(CLOCK_SET_UNTIL, { setClock: 5000 });
  await play(WARM_AT, { freeze: 20_000, stopTmux: 30_000, deleteSocket: 30_000, ...BURDENS });
  const warm = await measureAtRest();
  await play(1, BURDENS);
  const end = await measureAtRest();

  ledger.strayKeys.push(...agents.map(({ stage }) => stage.typed()).filter(Boolean));
  const log = readFileSync(logPath, "utf8").split("\n");
  const answeredBy = { hook: 0, key: 0, terminal: 0, nobody: 0 };
  for (const { result } of ledger.asked) answeredBy[result?.by ?? "nobody"]++;
  const faults = {
    ...ledger.faults(),
    leftOver: [...leftOver],
    serverErrors: log.filter((line) => /^\{"level":[56]0/.test(line)),
  };
  const stories = Object.entries(faults).flatMap(([kind, all]) => all.map((story) => `${kind}: ${story}`));
  return {
    faults,
    /** Call it before the sandbox is disposed. Returns the folder. */
    keepEvidence: () => trace.keep([...stories, `stalest: ${ledger.stalest.prompt}`], logPath),
    stalest: ledger.stalest,
    answeredBy,
    taps: ledger.sent.length,
    trouble: troubles.counts,
    requests: ledger.asked.length,
    replies: ledger.said.size,
    fromRealCli:
      ledger.asked.filter((one) => one.real).length +
      [...ledger.said.values()].filter((one) => one.cue).length,
    guardedCalls: ledger.guarded.length,
    uncheckedWhileDown: ledger.uncheckedCalls().length,
    warm,
    end,
  };
}
