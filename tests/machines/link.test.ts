import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { testSandbox } from "../support/deck.ts";
import { machineCommand, startMachines } from "../support/machines.ts";
import { until } from "../support/wait.ts";

const homeOf = async ({ sandbox }) => (await machineCommand(sandbox, "ls")).home;
const logOf = ({ sandbox }) => readFileSync(join(sandbox.dataDir, "logs", "server.log"), "utf8");

describe.each(["add", "join"] as const)("a link made with %s", (direction) => {
  test("is shown at both ends, outlives a cut, a sleep and a kill of either, and is removed at both", async () => {
    const {
      home,
      far: [far],
    } = await startMachines({ direction, delayMs: 40, sandbox: () => testSandbox() });
    const up = await far.is("up");
    expect(up).toMatchObject({ name: "far1", host: direction === "add" ? "far1" : null, problem: null });
    expect(up.delayMs).toBeGreaterThanOrEqual(40);
    expect(await homeOf(far)).toMatchObject({ state: "up", host: direction === "add" ? null : "home" });
    expect((await home.sandbox.pocketdeck("machine", "ls")).stdout).toMatch(/^far1 +up +\d+ ms +ssh /m);

    far.link.cut();
    expect((await far.is("down")).delayMs).toBeNull();
    far.link.heal();
    await far.is("up");

    far.link.freeze();
    await far.is("down");
    await until(async () => (await homeOf(far)).state === "down");
    // The proxy passes a close on, so only the end that gives up first sees silence.
    await until(() => [home, far].some((end) => logOf(end).includes("machine_silent")));
    far.link.heal();
    await far.is("up");

    await far.server.stop("SIGKILL");
    await far.is("down");
    await far.server.start();
    await far.is("up");

    await home.server.stop("SIGKILL");
    await until(async () => (await homeOf(far)).state === "down");
    await home.server.start();
    expect((await far.is("up")).id).toBe(up.id);

    const [at, name] = direction === "add" ? [home, " FAR1 "] : [far, "home"];
    expect(await machineCommand(at.sandbox, "remove", name)).toMatchObject({ told: true });
    for (const { sandbox } of [home, far])
      expect(await machineCommand(sandbox, "ls")).toMatchObject({ home: null, machines: [] });
  });
});
