import { spawn } from "node:child_process";
import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runsProgram } from "../../server/loop/guards.ts";
import { ACCEPT, createLoop, DESIGN, DEVICE_CHECK, held, REPORT, returns, tries } from "../support/loop.ts";
import { startLoopDeck } from "./setup.ts";

const ENOUGH = returns({ blocked: "That is enough." });

test("a run waits for a configured program, says so, pushes once, and holds up no other repo", async () => {
  const name = `builder-${process.pid}`;
  const { sandbox, phone, loop, pushes, pushed } = await startLoopDeck({
    waitFor: [name],
    starvedAfterMinutes: 0.0001,
  });
  const script = sandbox.write(join(sandbox.bin, name), "read line");
  const builder = spawn("/bin/sh", [script]);
  sandbox.onDispose(() => builder.kill());
  const other = await createLoop(sandbox, phone, {}, "다른 앱");
  loop.script("design", 1, ENOUGH);
  await loop.start();
  expect((await loop.cli("status")).stdout).toContain(`Waiting: Waiting for ${name} to end.`);
  expect((await pushes.next()).payload.notification.title).toContain("app: the loop has waited");

  await other.start();
  await other.gate("That is enough.");
  expect(await loop.outcomes()).toEqual([]);
  builder.kill();
  await loop.gate("That is enough.");
  await expect
    .poll(pushed)
    .toEqual([`Waiting for ${name} to end.`, "다른 앱: That is enough.", "app: That is enough."]);
});

test.each([
  ["/Applications/Xcode.app/Contents/MacOS/Xcode", "xcode", true],
  ["/Applications/Android Studio.app/Contents/MacOS/studio -psn_0", "studio", true],
  ["/bin/sh ./gradlew build", "gradlew", true],
  ["/Applications/Xcode.app/Contents/Developer/usr/bin/git status", "Xcode", false],
  ["grep -r /usr/bin/xcodebuild", "xcodebuild", false],
])("%s runs %s: %s", (command, name, expected) => expect(runsProgram(command, name)).toBe(expected));

test("a stale lock, a wrong branch and a mistake in the config each block, and no lock is deleted", async () => {
  const { phone, loop } = await startLoopDeck();
  const again = async (cause: string, fix: () => unknown) => {
    const gate = await loop.gate(cause);
    expect(gate.detail.gate.kind).toBe("blocked");
    await fix();
    await phone.answer(gate, { option: "Try again" });
  };
  const locks = ["index.lock", "HEAD.lock"].map((name) => loop.write(`.git/${name}`, ""));
  for (const lock of locks) utimesSync(lock, 0, 0);
  loop.script("design", 1, ENOUGH);
  await loop.start();
  await again(".git/index.lock was left behind", () => {});
  expect(locks.map(existsSync)).toEqual([true, true]);
  await again(".git/index.lock was left behind", () => rmSync(locks[0]));
  await again(".git/HEAD.lock was left behind", async () => {
    rmSync(locks[1]);
    await loop.git("switch", "main");
  });
  await again("The repo is on main, and the loop works on work", async () => {
    await loop.git("switch", "work");
    loop.configure({ maxRounds: "many" });
  });
  expect(await loop.outcomes()).toEqual([]);
  await again('_bus/config.jsonc, line 1: "maxRounds"', () => loop.configure({}));
  await loop.gate("That is enough.");
});

test("bad output goes back to its author once, and then blocks", async () => {
  const { phone, loop } = await startLoopDeck();
  const reportOn = (path: string) =>
    returns({ ...REPORT, figures: [{ ...REPORT.figures[0], data: [path] }] });
  loop.write("opinion.txt", `80\n${REPORT.conclusion}\n`);
  loop.script("design", 1, tries(returns({ instruction: "No criteria." }), returns(DESIGN)));
  loop.script(
    "implementation",
    1,
    tries(reportOn("../.gitconfig"), reportOn("opinion.txt"), returns(REPORT)),
  );
  const vague = returns({ ...ACCEPT, deviceCheck: { ...DEVICE_CHECK, screen: " " } });
  loop.script("review", 1, tries(vague, returns({ ...ACCEPT, deviceCheck: DEVICE_CHECK })));
  await loop.start();
  const gate = await loop.gate("The run failed twice. The raw data opinion.txt holds your conclusion.");
  expect(JSON.stringify(loop.requests("implementation")[1])).toContain("outside the repo");
  await phone.answer(gate, { option: "Try again" });
  await loop.gate(DEVICE_CHECK.question);
  expect(JSON.stringify(loop.requests("review")[1].messages)).toContain("deviceCheck.screen");
  expect((await loop.outcomes()).join(", ")).toBe(
    "design bad_output, design ok, impl bad_output, impl bad_output, impl ok, recount ok, review bad_output, review ok",
  );
});

test("a role that passes its time limit is ended", async () => {
  const { loop } = await startLoopDeck({ designer: { timeLimitMinutes: 1 / 60 } });
  loop.script("design", 1, held({}).step);
  await loop.start();
  await loop.gate("The run failed twice. The run passed its time limit of 1 s.");
  expect(await loop.outcomes()).toEqual(["design failed", "design failed"]);
});
