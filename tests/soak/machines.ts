import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { machineOf } from "../../shared/machines/ids.ts";
import { settableClock } from "../support/faults.ts";
import { startMachines } from "../support/machines.ts";
import { type ReceivedPush, startPushService } from "../support/push-service.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { type Client, clientFor } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import { createAgent, GIVE_UP_MS } from "./agent.ts";
import { startDevice } from "./device.ts";
import { type Dice, diceFor } from "./dice.ts";
import { Ledger } from "./ledger.ts";
import { startRealAgent } from "./real-agent.ts";
import type { SoakSize } from "./soak.ts";
import { openStage } from "./stage.ts";
import { prepareTroubles } from "./troubles.ts";
import { openWire } from "./wire.ts";

export interface MachinesSoakSize extends Omit<SoakSize, "restMs"> {
  /** With the home. The others are added and joined by turns. */
  machines: number;
}

const ROUND_TRIP_MS = 20;

/** A server that is killed this soon after a push may not have written it down. */
const UNRECORDED_MS = 500;

/** As the app: when the link to an item's machine has failed, it learns from that machine whether its answer counted. */
function learningFates(client: Client, deviceId: string, fates: Record<string, number>): Client {
  async function answer(item: { id: string }, given: object) {
    const reply = await client.answer(item, given);
    const code = reply.body.error?.code;
    if (code !== "machine_dropped" && code !== "machine_down") return reply;
    const later = await until(
      async () => {
        const asked = await client.get(`/api/inbox/${item.id}`);
        return asked.status === 200 && asked.body.item.outcome?.delivery !== "sending" && asked;
      },
      { timeoutMs: GIVE_UP_MS, everyMs: 250 },
    );
    const counted = later.body.item.outcome?.deviceId === deviceId;
    fates[code === "machine_down" ? "notSent" : counted ? "droppedAndCounted" : "droppedAndNotCounted"]++;
    return counted ? later : { ...reply, body: later.body };
  }
  return { ...client, answer };
}

/** Items that one device was told of twice, or under the name of another machine than their own. */
export function pushFaults(
  received: ReceivedPush[],
  names: Map<string, string>,
  homeOutages: Ledger["outages"],
) {
  const faults = {
    pushedTwice: [] as string[],
    pushMisnamed: [] as string[],
    pushedAgainAfterKill: [] as string[],
  };
  const toldAt = new Map<string, number>();
  for (const { at, payload } of received) {
    const { tag, title } = payload.notification;
    const id = /^\/inbox\/(.+)/.exec(tag)?.[1];
    if (!id) continue;
    if (!title.startsWith(`${names.get(machineOf(id) ?? "")} · `))
      faults.pushMisnamed.push(`${id}: ${title}`);
    const first = toldAt.get(id);
    const wasCutShort = homeOutages.some(({ from }) => Math.abs(from - first) < UNRECORDED_MS);
    if (first)
      faults[wasCutShort ? "pushedAgainAfterKill" : "pushedTwice"].push(`${id} at ${first} and ${at}`);
    toldAt.set(id, at);
  }
  return faults;
}

/** Devices that know only the home answer for every machine, while links are cut and servers killed. */
export async function soakMachines(
  makeSandbox: () => Promise<Sandbox>,
  size: MachinesSoakSize,
  progress = (_done: number) => {},
) {
  const { seed } = size;
  const homeSandbox = await makeSandbox();
  const pushService = await startPushService(homeSandbox);
  const count = size.machines - 1;
  const { home, far } = await startMachines({
    count,
    delayMs: ROUND_TRIP_MS,
    direction: Array.from({ length: count }, (_, at) => (at % 2 ? "join" : "add")),
    sandbox: async (at) => (at ? makeSandbox() : homeSandbox),
  });
  const { phone } = home;
  const rule = await phone.post("/api/rules", { effect: "deny", tool: "Read", pattern: ".env" });
  if (rule.status !== 200) throw new Error(`The rule was refused: ${JSON.stringify(rule.body)}`);
  for (const { name } of far)
    await until(async () => (await phone.get(`/api/rules?machine=${name}`)).body.fromHome.length);

  const ledger = new Ledger();
  const fates = { notSent: 0, droppedAndCounted: 0, droppedAndNotCounted: 0 };
  const devices = [];
  for (let at = 0; at < size.devices; at++) {
    const name = `device-${at}`;
    const paired = await home.server.pair("full", name);
    const push = pushService.subscribe();
    await paired.post("/api/push/subscription", push.subscription);
    const wire = await openWire(homeSandbox, home.server.port);
    const client = learningFates(clientFor(wire.url, paired.cookie), paired.id, fates);
    const device = startDevice({ name, seed, client, pushes: push.received, ledger });
    homeSandbox.onDispose(device.stop);
    devices.push({ ...device, wire, push });
  }

  // Only a machine's own outage excuses a call that got past the rule. A cut link or a dead home does not.
  const { asked, said, strayKeys } = ledger;
  const machines = [home, ...far].map(({ sandbox, server }) => {
    const own = Object.assign(new Ledger(), { asked, said, strayKeys });
    const parts = { sandbox, server, devices, ledger: own, clock: settableClock(sandbox) };
    return { sandbox, ledger: own, troubles: prepareTroubles(parts) };
  });
  const stages = [];
  const players = [await startRealAgent(far[0].sandbox, onMachine(phone, far[0].name), machines[1].ledger)];
  for (let at = 0; at < size.sessions; at++) {
    const { sandbox, ledger } = machines[at % machines.length];
    const cwd = join(sandbox.project, `session-${at}`);
    mkdirSync(cwd, { recursive: true });
    const stage = await openStage(sandbox, `session-${at}`, { inTmux: at % 4 !== 1, cwd });
    stage.show();
    stage.report("busy");
    await stage.hook("SessionStart").printed;
    const { id } = await phone.session({ cwd });
    stages.push(stage);
    players.push({ takeTurn: createAgent(stage, id, { ledger, isTmuxStopped: () => false }) });
  }

  async function breakLink(dice: Dice) {
    const { link, is } = dice.pick(far);
    await is("up");
    // A freeze hides answers in both directions, and the cut then loses them.
    const how = dice.pick([[link.cut], [link.freeze], [link.freeze, link.cut]]);
    for (const step of how) {
      step();
      await sleep(dice.between(200, how.length === 1 && step === link.freeze ? 11_000 : 2000));
    }
    link.heal();
  }
  const [atHome, ...others] = machines.map(({ troubles }) => troubles);
  /** With how often each comes, in milliseconds. */
  const troubles: Record<string, [number, (dice: Dice) => Promise<void>]> = {
    breakLink: [6000, breakLink],
    killHome: [30_000, (dice) => atHome.cause("kill", dice)],
    killMachine: [20_000, (dice) => dice.pick(others).cause("kill", dice)],
    freezeMachine: [40_000, (dice) => dice.pick(others).cause("freeze", dice)],
    upsetDevice: [3000, (dice) => atHome.cause("upsetLink", dice)],
    failPushes: [6000, (dice) => atHome.cause("failPushes", dice)],
  };

  const trouble: Record<string, number> = {};
  const gaveUp = () => machines.some(({ ledger }) => ledger.gaveUp);
  const done = () => asked.length + said.size;
  const isDone = () => gaveUp() || done() >= size.items;
  const hadEachTrouble = () => Object.keys(troubles).every((kind) => trouble[kind]);
  const upsetting = Object.entries(troubles).map(async ([kind, [everyMs, cause]]) => {
    const dice = diceFor(seed, kind);
    await sleep(dice.between(500, 6000));
    do {
      await cause(dice);
      trouble[kind] = (trouble[kind] ?? 0) + 1;
      await until(isDone, { timeoutMs: (dice.between(0.3, 1.7) * everyMs) / (size.trouble ?? 1) }).catch(
        () => {},
      );
    } while (!isDone());
  });
  let turns = 0;
  const playing = players.map(async ({ takeTurn }) => {
    while (!isDone() || (!hadEachTrouble() && !gaveUp())) {
      progress(done());
      await takeTurn(`p${++turns}`, diceFor(seed, `p${turns}`));
    }
  });
  await Promise.all([...playing, ...upsetting]);

  await Promise.all([...far.map(({ is }) => is("up")), ...devices.map((device) => device.settled())]);
  const cardsLeft = () => devices.flatMap(({ link }) => [...link.cards.values()]);
  await until(() => !cardsLeft().length).catch(() => {});
  strayKeys.push(...stages.map((stage) => stage.typed()).filter(Boolean));
  const names = new Map([
    ["", (await phone.get("/api/machines")).body.name],
    ...far.map(({ id, name }) => [id, name]),
  ]);
  const pushes = devices.map(({ push }) => pushFaults(push.received, names, machines[0].ledger.outages));
  const logs = machines.flatMap(({ sandbox }) =>
    readFileSync(join(sandbox.dataDir, "logs", "server.log"), "utf8").split("\n"),
  );
  return {
    faults: {
      ...ledger.faults(),
      letPastDeny: machines.flatMap(({ ledger }) => ledger.faults().letPastDeny),
      pushedTwice: pushes.flatMap(({ pushedTwice }) => pushedTwice),
      pushMisnamed: pushes.flatMap(({ pushMisnamed }) => pushMisnamed),
      leftOver: [...new Set(cardsLeft().map((card) => JSON.stringify(card)))],
      serverErrors: logs.filter((line) => /^\{"level":[56]0/.test(line)),
    },
    stalest: ledger.stalest,
    trouble,
    fates,
    pushedAgainAfterKill: pushes.flatMap((one) => one.pushedAgainAfterKill).length,
    requests: asked.length,
    replies: said.size,
    onOtherMachines: asked.filter(({ sessionId }) => machineOf(sessionId)).length,
    fromRealCli: asked.filter(({ real }) => real).length,
    pushes: devices.reduce((sum, { push }) => sum + push.received.length, 0),
    guardedCalls: machines.reduce((sum, { ledger }) => sum + ledger.guarded.length, 0),
  };
}

/** Every machine's tmux has a pane of the same name. */
function onMachine(client: Client, machine: string): Client {
  return { ...client, session: (fields) => client.session({ ...fields, machine }) };
}
