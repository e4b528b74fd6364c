import { expect, test } from "vitest";
import { DECISION, DESIGN, held, REPORT, returns, tries } from "../support/loop.ts";
import { bash } from "../support/model.ts";
import { startLoopDeck } from "./setup.ts";

test("roles get CLAUDE.md, run configured commands as written, and are not tripped by Finder", async () => {
  const piped = "sh say.sh built | tr a-z A-Z";
  const guarded = 'set -o pipefail && sh say.sh "on $USER_DEVICE" | cat > "$POCKETDECK_BUILD_DIR/device.txt"';
  const { loop } = await startLoopDeck({
    build: { command: piped },
    test: { command: "sh say.sh tested" },
    deviceTest: { command: guarded },
  });
  loop.write("say.sh", 'echo "$1"');
  loop.write("CLAUDE.md", "Indent with seven spaces. @docs/style.md");
  loop.write("docs/style.md", "Name things in Latin.");
  loop.write(".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}');
  loop.script("design", 1, () => {
    loop.write("docs/.DS_Store", "Finder was here");
    return returns(DESIGN);
  });
  const refused = [
    `${piped} | tee _bus/state.json`,
    `${piped} | tee ../outside`,
    `${piped}; sh -c 'touch x'`,
  ];
  const lines = [
    piped,
    `${piped} > _bus/build/b.txt`,
    guarded,
    "sh say.sh tested 2>&1 | tee _bus/build/t.txt",
    'sh say.sh tested > "$POCKETDECK_BUILD_DIR/d.txt"',
    ...refused,
  ];
  loop.script("implementation", 1, { tools: lines.flatMap((line) => bash(line).tools) }, () => {
    loop.write("CLAUDE.md", REPORT.conclusion);
    return returns(REPORT);
  });
  await loop.start();
  await loop.done();

  const { runs } = await loop.history();
  expect(runs.map(({ outcome }) => outcome)).toEqual(Array(4).fill("ok"));
  expect(runs[1].refusals).toEqual(refused.map((line) => `Bash: ${line}`));
  const saved = ["b", "device", "t", "d"].map((name) => loop.read(`_bus/build/${name}.txt`).trim());
  expect(saved).toEqual(["BUILT", "on", "tested", "tested"]);
  for (const stage of ["design", "implementation", "recount"] as const)
    expect(JSON.stringify(loop.requests(stage)[0])).toContain("seven spaces");
  expect(JSON.stringify(loop.requests("review")[0])).toContain(REPORT.conclusion);
  expect(JSON.stringify(loop.requests("implementation")[0])).toContain("in Latin");
  expect(JSON.stringify(loop.requests("recount"))).not.toContain(REPORT.conclusion);
});

test("after a build's git clean, Undo it brings back all of _bus", async () => {
  const { sandbox, phone, loop } = await startLoopDeck({ build: { command: "git clean -xfd" } });
  const kept = [
    ...["tickets/000-old/ticket.md", "tickets/000-old/round-1/attachments/a-photo.png", "my-notes.txt"],
    "prompts/designer.md",
  ];
  for (const path of kept) loop.write(`_bus/${path}`, `Mine: ${path}`);
  const listing = async () =>
    (await sandbox.run("sh", ["-c", "find _bus -type f -exec cksum {} + | sort"], { cwd: loop.repo })).stdout;
  let before = "";
  const clean = async () => {
    before = await listing();
    return bash("git clean -xfd");
  };
  loop.script("implementation", 1, tries(clean, returns({ blocked: "Enough." })), held({}).step);
  await loop.start();
  const gate = await loop.gate("deleted or changed while a role was running");
  expect(gate.detail.gate.recommendation).toContain("-e _bus");
  await phone.answer(gate, { option: "Undo it" });
  await loop.gate("Enough.");

  const files = before.trim().split("\n");
  expect(files.length).toBeGreaterThan(10);
  const others = files.filter((line) => !/(state|round)\.json$/.test(line));
  expect((await loop.history()).rounds[0].base).toBe(await loop.git("rev-parse", "HEAD"));
  expect((await listing()).split("\n")).toEqual(expect.arrayContaining(others));
  expect(await loop.git("status", "--short")).toBe("");
});

test("a round has the implementer's commits from all its runs and none of the person's, and a note lasts one run", async () => {
  const { phone, loop } = await startLoopDeck();
  const commit = (subject: string) => bash(`git commit --allow-empty -m '${subject}'`);
  const second = held(returns(REPORT));
  const subjects = async () => (await loop.history()).rounds[0].commits.map(({ subject }) => subject);
  loop.script("implementation", 1, commit("Before the gate"), returns({ decision: DECISION }));
  await loop.start();
  const gate = await loop.gate(DECISION.question);
  expect(await subjects()).toEqual(["Before the gate"]);

  await loop.git("commit", "--allow-empty", "-m", "Mine, at the gate");
  loop.script("implementation", 1, commit("After the gate"), second.step);
  await phone.answer(gate, { option: "On disk", message: "I fixed the comma" });
  await second.reached();
  await loop.git("commit", "--allow-empty", "-m", "Mine, during the run");
  second.release();
  await loop.done();
  expect(await subjects()).toEqual(["Before the gate", "After the gate"]);
  expect(await loop.git("log", "-1", "--format=%an, %cn", "HEAD~")).toBe("Test, Test (loop)");
  expect(JSON.stringify(loop.requests("implementation").at(-1))).toContain("I fixed the comma");
  expect(JSON.stringify([loop.requests("recount"), loop.requests("review")])).not.toContain(
    "I fixed the comma",
  );
});

test("a role that is not logged in blocks at once, and the push names keepApiKey", async () => {
  const { phone, loop, pushed } = await startLoopDeck({}, {});
  loop.script("design", 1, returns({ blocked: "Enough." }));
  await loop.start();
  const gate = await loop.gate("Not logged in");
  await expect.poll(pushed).toEqual([expect.stringContaining("keepApiKey")]);
  expect(await loop.outcomes()).toEqual(["design failed"]);
  loop.configure({ keepApiKey: true });
  await phone.answer(gate, { option: "Try again" });
  await loop.gate("Enough.");
});
