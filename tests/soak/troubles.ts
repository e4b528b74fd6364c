import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../server/platform/processes.ts";
import { Queue } from "../../server/platform/queue.ts";
import {
  blockOnOpen,
  CAN_BLOCK_FILES,
  type installCopy,
  MEGABYTE,
  type settableClock,
  stopTmux,
  suspend,
} from "../support/faults.ts";
import { startOutsideTmux } from "../support/outside-tmux.ts";
import type { Sandbox } from "../support/sandbox.ts";
import type { Server } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import type { Dice } from "./dice.ts";
import type { Ledger } from "./ledger.ts";
import type { Wire } from "./wire.ts";

/** More than are sent during one outage. */
const OUTAGE_PUSHES = 1000;

interface Parts {
  sandbox: Sandbox;
  server: Server;
  devices: { wire: Wire; push: { failures: number[] } }[];
  ledger: Ledger;
  clock: ReturnType<typeof settableClock>;
  installed: ReturnType<typeof installCopy>;
  /** The project of one of the sessions. */
  repo: string;
}

/** All that goes wrong during the soak. Each trouble is over by the time that it resolves. */
export function prepareTroubles({ sandbox, server, devices, ledger, clock, installed, repo }: Parts) {
  const outages = new Queue();
  const writer = startOutsideTmux(sandbox, { now: clock.now });
  const counts: Record<string, number> = {};
  let tmuxIsStopped = false;

  function whileDown(work: () => Promise<unknown>): Promise<void> {
    return outages.run(async () => {
      const outage = { from: Date.now(), to: Infinity };
      ledger.outages.push(outage);
      await work();
      outage.to = Date.now();
    });
  }

  function setAhead(seconds: number): void {
    const before = ledger.clockSteps.at(-1)?.aheadMs ?? 0;
    if (seconds * 1000 === before) return;
    const from = Date.now();
    clock.step(seconds - before / 1000);
    ledger.clockSteps.push({ from, setBy: Date.now(), aheadMs: seconds * 1000 });
  }

  const kinds = {
    kill: (dice: Dice) =>
      whileDown(async () => {
        await server.stop("SIGKILL");
        await sleep(dice.between(0, 1500));
        await server.start();
      }),
    /** To the server, this is the same as deleting it. The devices' pairing comes back with it. */
    moveDataFolder: () =>
      whileDown(async () => {
        renameSync(sandbox.dataDir, `${sandbox.dataDir}.away`);
        await until(() => !isAlive(server.pid()));
        // The server's log may have made the folder anew.
        rmSync(sandbox.dataDir, { recursive: true, force: true });
        renameSync(`${sandbox.dataDir}.away`, sandbox.dataDir);
        await server.start();
      }),
    deleteSocket: () =>
      whileDown(async () => {
        const socket = join(sandbox.dataDir, "pocketdeck.sock");
        rmSync(socket);
        await until(() => existsSync(socket));
      }),
    /** As by Ctrl-Z, or on an overloaded machine. */
    freeze: (dice: Dice) =>
      whileDown(() => {
        const resume = suspend(sandbox, server.pid());
        return sleep(dice.between(1000, 5000)).then(resume);
      }),
    async stopTmux(dice: Dice) {
      tmuxIsStopped = true;
      const resume = await stopTmux(sandbox);
      await sleep(dice.between(2000, 7000));
      resume();
      tmuxIsStopped = false;
    },
    /** Forward by 10 s and back by hours, so that no time comes twice and the ledger can tell when it was. */
    async setClock() {
      const steps = ledger.clockSteps.length;
      setAhead(steps % 2 ? 10 : -3600 * steps);
    },
    async blockProject(dice: Dice) {
      if (!CAN_BLOCK_FILES) return;
      const release = await blockOnOpen(sandbox, join(repo, ".git", "HEAD"));
      await sleep(dice.between(2000, 6000));
      await release();
    },
    async askLargeWrite(dice: Dice) {
      await writer.ask("Write", { file_path: join(sandbox.project, "large.txt"), content: MEGABYTE });
      await sleep(dice.between(2000, 5000));
      writer.report("busy");
      await writer.send("PostToolBatch");
    },
    installBuild: async () => installed.installNewerBuild(),
    async upsetLink(dice: Dice) {
      const { wire } = dice.pick(devices);
      if (dice.chance(0.5)) return wire.drop();
      wire.stall();
      setTimeout(wire.resume, dice.between(500, 7000));
    },
    async failPushes(dice: Dice) {
      const failing = devices.filter(() => dice.chance(0.6));
      for (const { push } of failing)
        push.failures.push(...Array(OUTAGE_PUSHES).fill(dice.pick([429, 500, 503])));
      await sleep(dice.between(500, 2500));
      for (const { push } of failing) push.failures.length = 0;
    },
  };

  return {
    counts,
    isTmuxStopped: () => tmuxIsStopped,
    resetClock: () => setAhead(0),
    cause(kind: keyof typeof kinds, dice: Dice): Promise<void> {
      counts[kind] = (counts[kind] ?? 0) + 1;
      return kinds[kind](dice);
    },
  };
}

export type Trouble = Parameters<ReturnType<typeof prepareTroubles>["cause"]>[0];
