import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../server/core/processes.ts";
import { startPushService } from "../support/push-service.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { clientFor, startProbedServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { createAgent } from "./agent.ts";
import { startDevice } from "./device.ts";
import { type Dice, diceFor } from "./dice.ts";
import { Ledger } from "./ledger.ts";
import { measureResources } from "./resources.ts";
import { openStage } from "./stage.ts";
import { openWire } from "./wire.ts";

export interface SoakSize {
  seed: number;
  prompts: number;
  sessions: number;
  devices: number;
  /** How long the server is left idle before it is measured. */
  restMs: number;
}

/** A restart would hide a leak, so the kills come first, and one process serves the rest. */
const KILLED_UNTIL = 0.4;
const WARM_AT = 0.7;

/** More than are sent during one outage. */
const OUTAGE_PUSHES = 1000;

export async function soak(sandbox: Sandbox, size: SoakSize, progress = (_done: number) => {}) {
  const { seed } = size;
  const ledger = new Ledger();
  const trouble = { kills: 0, freezes: 0, drops: 0, stalls: 0, pushFailures: 0 };
  const pushService = await startPushService(sandbox);
  await sandbox.pocketdeck("hooks", "install");
  const server = await startProbedServer(sandbox, join(import.meta.dirname, "collect-probe.mjs"));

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
  const agents = [];
  for (let at = 0; at < size.sessions; at++) {
    const stage = await openStage(sandbox, `session-${at}`);
    stage.show();
    stage.report("busy");
    await stage.hook("SessionStart").printed;
    const { id } = await devices[0].client.session({ pane: stage.pane });
    agents.push({ stage, takeTurn: createAgent(stage, id, ledger) });
  }

  async function kill(dice: Dice) {
    await server.stop("SIGKILL");
    trouble.kills++;
    await sleep(dice.between(0, 1500));
    await server.start();
  }
  /** Hooks queue up unread, as when the machine is overloaded. */
  async function freeze(dice: Dice) {
    const pid = server.pid();
    trouble.freezes++;
    process.kill(pid, "SIGSTOP");
    await sleep(dice.between(1000, 5000));
    process.kill(pid, "SIGCONT");
  }
  async function upsetLink(dice: Dice) {
    const { wire } = dice.pick(devices);
    if (dice.chance(0.5)) {
      trouble.stalls++;
      wire.stall();
      setTimeout(wire.resume, dice.between(500, 7000));
    } else {
      trouble.drops++;
      wire.drop();
    }
  }
  async function failPushes(dice: Dice) {
    const failing = devices.filter(() => dice.chance(0.6));
    for (const { push } of failing)
      push.failures.push(...Array(OUTAGE_PUSHES).fill(dice.pick([429, 500, 503])));
    await sleep(dice.between(500, 2500));
    for (const { push } of failing) trouble.pushFailures += OUTAGE_PUSHES - push.failures.splice(0).length;
  }

  let begun = 0;
  const tmuxPid = Number(await sandbox.tmux("display", "-p", "#{pid}"));
  /** Plays prompts up to a share of the whole, while each kind of trouble comes every so often. */
  async function play(share: number, ...troubles: [(dice: Dice) => Promise<void>, number][]) {
    let playing = true;
    const upsetting = troubles.map(async ([upset, everyMs]) => {
      const dice = diceFor(seed, `${upset.name} ${share}`);
      for (await sleep(everyMs / 2); playing; await sleep(dice.between(0.3, 1.7) * everyMs))
        await upset(dice);
    });
    await Promise.all(
      agents.map(async ({ takeTurn }) => {
        // Each lost prompt takes a long time to be given up on, and one is enough to fail.
        while (begun < size.prompts * share && !ledger.asked.some(({ result }) => result?.by === "nobody")) {
          progress(++begun);
          await takeTurn(`p${begun}`, diceFor(seed, `p${begun}`));
        }
      }),
    );
    playing = false;
    await Promise.all(upsetting);
    if (!isAlive(server.pid())) throw new Error(`The server died by itself:\n${server.output()}`);
  }
  async function measureAtRest() {
    await Promise.all(devices.map((device) => device.settled()));
    // Idle HTTP connections come and go with the traffic. Each device's link comes back.
    for (const { wire } of devices) wire.drop();
    await sleep(size.restMs);
    process.kill(server.pid(), "SIGUSR2");
    await until(() => devices.every(({ link }) => link.isFresh() && link.cards.size === 0));
    return measureResources(server.pid(), () => [
      tmuxPid,
      ...agents.flatMap(({ stage }) => [...stage.hooks]),
    ]);
  }

  await play(KILLED_UNTIL, [kill, 4000], [upsetLink, 1000], [failPushes, 3000]);
  await play(WARM_AT, [freeze, 10_000], [upsetLink, 1000], [failPushes, 3000]);
  const warm = await measureAtRest();
  await play(1, [upsetLink, 1000], [failPushes, 3000]);
  const end = await measureAtRest();

  ledger.strayKeys.push(...agents.map(({ stage }) => stage.typed()).filter(Boolean));
  const log = readFileSync(join(sandbox.dataDir, "logs", "server.log"), "utf8").split("\n");
  const answeredBy = { hook: 0, key: 0, terminal: 0, nobody: 0 };
  for (const { result } of ledger.asked) answeredBy[result?.by ?? "nobody"]++;
  return {
    faults: { ...ledger.faults(), serverErrors: log.filter((line) => /^\{"level":[56]0/.test(line)) },
    stalest: ledger.stalest,
    answeredBy,
    taps: ledger.sent.length,
    trouble,
    warm,
    end,
  };
}
