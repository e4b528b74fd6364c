import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { isAlive } from "../../server/platform/processes.ts";
import { createRepo, sessionIn } from "../repo/fixture.ts";
import {
  blockOnOpen,
  CAN_BLOCK_FILES,
  deleteDataFolder,
  installCopy,
  MEGABYTE,
  settableClock,
  stopTmux,
} from "../support/faults.ts";
import { readSnapshot, startOutsideTmux } from "../support/outside-tmux.ts";
import { createSandbox } from "../support/sandbox.ts";
import { startProbedServer } from "../support/server.ts";
import { sleep, until } from "../support/wait.ts";
import type { Figure } from "./figure.ts";

/** Longer than tmux and a project's files are waited for. */
const FAULT_MS = 7000;

// On a thread of its own, so that the work of causing a fault is not counted against the server.
const ASK_FOR_HEALTH = `
const { parentPort, workerData: url } = require("node:worker_threads");
const { get } = require("node:http");
let slowest = 0;
parentPort.on("message", () => {
  parentPort.postMessage(slowest);
  slowest = 0;
});
(function ask() {
  const start = performance.now();
  get(url, (response) => response.resume().on("end", () => {
    slowest = Math.max(slowest, performance.now() - start);
    setTimeout(ask, 5);
  })).on("error", () => {});
})();
`;

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();
  try {
    const clock = settableClock(sandbox);
    const installed = installCopy(sandbox);
    await sandbox.pocketdeck("hooks", "install");
    const server = await startProbedServer({ ...sandbox, cli: installed.cli } as typeof sandbox, clock.probe);
    const phone = await server.pair();
    const small = await createRepo(sandbox, { "a.txt": "one\n" });
    small.write({ "a.txt": MEGABYTE });
    const large = await createRepo(sandbox, { "a.txt": "one\n" }, sandbox.folder("large"));
    large.write(Object.fromEntries(Array.from({ length: 30_000 }, (_, at) => [`${at % 300}/${at}.txt`, ""])));
    const [inSmall, inLarge] = [await sessionIn(phone, small.root), await sessionIn(phone, large.root)];

    const asker = new Worker(ASK_FOR_HEALTH, {
      eval: true,
      execArgv: [],
      workerData: `${server.url}/api/health`,
    });
    sandbox.onDispose(() => asker.terminate());
    async function slowestDuring(work: () => Promise<unknown>): Promise<number> {
      const take = async (): Promise<number> => {
        asker.postMessage("take");
        return (await once(asker, "message"))[0];
      };
      await take();
      await work();
      await sleep(500);
      return take();
    }
    const expectStatus = async (status: number, reply: Promise<{ status: number }>) => {
      if ((await reply).status !== status) throw new Error(`Not ${status}: ${JSON.stringify(await reply)}`);
    };

    // Past the chores that follow a start.
    await sleep(FAULT_MS);
    const against = { name: "the slowest at rest", value: await slowestDuring(() => sleep(FAULT_MS)) };
    const during = async (fault: string, work: () => Promise<unknown>): Promise<Figure> => ({
      measure: `slowest /api/health, ${fault}`,
      value: await slowestDuring(work),
      unit: "ms",
      against,
      target: { times: 20 },
    });

    yield await during("8 writes of 1 MB", async () => {
      for (let at = 0; at < 8; at++) {
        const file_path = join(sandbox.project, `large-${at}.txt`);
        await startOutsideTmux(sandbox).ask("Write", { file_path, content: MEGABYTE });
        await until(async () =>
          (await readSnapshot(phone)).includes(`"permission","title":"Write: large-${at}`),
        );
      }
    });
    const value = Buffer.byteLength(await readSnapshot(phone)) / 1024;
    yield { measure: "live state with 8 pending 1 MB writes", value, unit: "KB", target: { atMost: 50 } };

    const before = await small.git("rev-parse", "HEAD");
    yield await during("a 1 MB diff", () =>
      expectStatus(200, inSmall.get("diff", { path: "a.txt", before })),
    );
    yield await during("a status of 30,000 files", () => expectStatus(200, inLarge.get("changes")));
    yield await during("tmux stopped", async () => {
      const resume = await stopTmux(sandbox);
      await Promise.all([expectStatus(502, inSmall.get("screen")), sleep(FAULT_MS)]);
      resume();
    });
    if (CAN_BLOCK_FILES) {
      yield await during("a project blocked", async () => {
        const release = await blockOnOpen(sandbox, join(small.root, ".git", "HEAD"));
        await expectStatus(503, inSmall.get("changes"));
        await release();
      });
    }
    yield await during("the clock set by 10 s", async () => {
      clock.step(10);
      await sleep(FAULT_MS / 2);
    });
    yield await during("a newer build installed", async () => {
      installed.installNewerBuild();
      await until(() => server.output().includes("Restart the server"));
    });
    yield await during("the data folder deleted, until it stops", async () => {
      await deleteDataFolder(sandbox);
      await until(() => !isAlive(server.pid()));
    });
  } finally {
    await sandbox.dispose();
  }
}
