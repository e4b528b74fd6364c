import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { isAlive, listProcesses } from "../../server/platform/processes.ts";
import {
  ACCEPT,
  DESIGN,
  DEVICE_CHECK,
  held,
  returns,
  type StageName,
  tries,
  USUAL,
} from "../support/loop.ts";
import { bash } from "../support/model.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { until } from "../support/wait.ts";
import { startLoopDeck } from "./setup.ts";

const STAGES = Object.keys(USUAL) as StageName[];
const FOUR_RUNS = ["design ok", "impl ok", "recount ok", "review ok"];

/** The role of this sandbox that is running, if any. */
async function role(sandbox: Sandbox): Promise<number | undefined> {
  const processes = [...(await listProcesses()).values()];
  return processes.find(({ command }) => command.startsWith(`${sandbox.bin}/claude --print`))?.pid;
}

test.each(["while the role works on", "until the role has exited"])(
  "kill -9 of the server in each run, down %s, loses no run and runs none twice",
  async (down) => {
    const { sandbox, server, loop } = await startLoopDeck();
    const steps = STAGES.map((stage) => held(returns(USUAL[stage])));
    for (const [at, stage] of STAGES.entries()) loop.script(stage, 1, steps[at].step);
    await loop.start();
    for (const step of steps) {
      await step.reached();
      await server.stop("SIGKILL");
      if (down.startsWith("until")) {
        step.release();
        await until(async () => !(await role(sandbox)));
      }
      await server.start();
      step.release();
    }
    await loop.done();
    expect(await loop.outcomes()).toEqual(FOUR_RUNS);
    expect(STAGES.map((stage) => loop.requests(stage).length)).toEqual([1, 1, 1, 1]);
  },
);

test("kill -9 of the server just as the baton moves, at each hand-over and at a gate", async () => {
  const { sandbox, server, phone, loop, pushed } = await startLoopDeck();
  loop.script("review", 1, returns({ ...ACCEPT, deviceCheck: DEVICE_CHECK }));
  const crashWhen = async (holds: (baton) => unknown) => {
    await until(() => holds(loop.baton()), { everyMs: 1, timeoutMs: 90_000 });
    await server.stop("SIGKILL");
    await server.start();
  };
  await loop.start();
  for (const state of ["design", "impl", "recount"])
    await crashWhen((baton) => !baton.state.startsWith(state));
  await crashWhen(({ gate }) => gate);
  const gate = await loop.gate(DEVICE_CHECK.question);
  await expect.poll(pushed).toContain(`app: ${DEVICE_CHECK.question}`);

  // A crash between the baton's move and the ledger's note of it.
  await server.stop("SIGKILL");
  const database = new Sqlite(
    join(
      sandbox.dataDir,
      readdirSync(sandbox.dataDir).find((name) => /\.(db|sqlite)$/.test(name)),
    ),
  );
  const before = { head: null, branch: null, remoteRefs: [], contents: null };
  const open = { position: "001-speed-up-the-list/1/review_requested/design/first", before };
  database
    .prepare("UPDATE loop_runs SET open = ? WHERE stage = 'review_requested'")
    .run(JSON.stringify(open));
  database.close();
  await server.start();
  expect((await loop.gate()).id).toBe(gate.id);
  await phone.answer(gate, { option: "Pass" });
  expect((await loop.done()).baton.reviews).toBe(1);
  expect(STAGES.map((stage) => loop.requests(stage).length)).toEqual([1, 1, 1, 1]);
});

test("a role that is killed is run again, and with the server down too that costs it no retry", async () => {
  const { sandbox, server, loop } = await startLoopDeck();
  const [first, second] = [held({}), held({})];
  loop.script("design", 1, tries(first.step, second.step, returns(DESIGN)));
  await loop.start();
  await first.reached();
  process.kill(await role(sandbox), "SIGKILL");
  await second.reached();
  await server.stop("SIGKILL");
  process.kill(await role(sandbox), "SIGKILL");
  await server.start();
  await loop.done();
  expect(await loop.outcomes()).toEqual(["design failed", "design interrupted", ...FOUR_RUNS]);
});

test("stop ends the role's whole process tree, and resume starts that run again", async () => {
  const { sandbox, loop, pushed } = await startLoopDeck({ designer: { allow: ["Bash(sh:*)"] } });
  const pids = join(sandbox.root, "pids");
  loop.write(
    "_bus/build/slow.sh",
    `trap '' TERM; (sleep 120 & echo $! >> ${pids}); sleep 120 & echo $! $$ >> ${pids}; wait`,
  );
  loop.script("design", 1, tries(bash("sh _bus/build/slow.sh"), returns({ blocked: "Once more." })));
  await loop.start();
  const started = () => readFileSync(pids, "utf8").trim().split(/\s+/).map(Number);
  await until(() => started().length === 3);
  const tree = [...started(), await role(sandbox)];

  expect((await loop.cli("stop")).stdout).toContain("Stopped: Resume for the design of round 1.");
  await until(() => !tree.some(isAlive));
  expect(await loop.outcomes()).toEqual(["design stopped"]);
  expect(pushed()).toEqual([]);
  await loop.cli("resume");
  await loop.gate("Once more.");
  await loop.cli("stop");
  expect(loop.baton()).toMatchObject({ owner: "human", gate: null });
});
