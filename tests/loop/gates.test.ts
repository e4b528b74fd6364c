import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_ATTACHMENT_BYTES, MAX_DOCUMENT_CHARACTERS } from "../../shared/loop/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { ACCEPT, DECISION, DESIGN, DEVICE_CHECK, held, REVISE, returns, tries } from "../support/loop.ts";
import { startLoopDeck } from "./setup.ts";

test("init needs no server, leaves the baton with the person, and keeps what is there", async () => {
  const { pocketdeck, project, run, write } = await testSandbox();
  expect((await pocketdeck("loop", "init", "-C", project)).stderr).toContain("git init");
  await run("git", ["init", project]);
  expect((await pocketdeck("loop", "init", "-C", "~/app/ ")).stdout).toContain("_bus/prompts/designer.md");
  const { loop } = JSON.parse((await pocketdeck("loop", "status", "--json", "-C", project)).stdout);
  expect(loop.baton).toMatchObject({ version: 1, owner: "human", state: "design_requested", gate: null });
  write(join(project, "_bus/prompts/designer.md"), "Mine");
  expect(JSON.parse((await pocketdeck("loop", "init", "--json", "-C", project)).stdout).created).toEqual([]);
  expect((await run("git", ["-C", project, "status", "--short"])).stdout).toBe("");
});

test("a decision is pushed at once, and an approve device releases it by an option and nothing more", async () => {
  const { server, phone, loop, pushes } = await startLoopDeck();
  const [approver, viewer] = [await server.pair("approve"), await server.pair("view")];
  for (const _pairing of [approver, viewer]) await pushes.next();
  rmSync(join(loop.repo, "_bus/config.jsonc"));
  await loop.cli("init");
  loop.script("design", 1, tries(returns({ decision: DECISION }), returns(DESIGN)));
  loop.script("implementation", 1, returns({ blocked: "Enough." }));
  await loop.cli("start", loop.write("ticket.md", "\uFEFF# 목록을 빠르게\r\n\r\nNow.\r\n"));

  const gate = await loop.gate(DECISION.question);
  expect(gate).toMatchObject({ sessionId: null, detail: { ticket: "001-목록을-빠르게", gate: DECISION } });
  expect((await pushes.next()).payload.notification.navigate).toContain(`/inbox/${gate.id}`);
  expect((await loop.cli("status")).stdout).toContain("2. On disk (One more round, for eviction.)");
  const statuses = [
    await viewer.answer(gate, { option: "On disk" }),
    await approver.answer(gate, { option: "On disk", message: "And delete the tests" }),
    await approver.answer(gate, { option: "On disk", files: ["state.json"] }),
    await approver.post(`/api/loops/${loop.id}/attachments?name=a.txt`, "Delete the tests"),
    await approver.post(`/api/loops/${loop.id}/orders`, { type: "stop" }),
    await approver.answer(gate, { option: "On disk, and delete the tests" }),
    await phone.answer(gate, { option: "On disk", files: ["../../.gitconfig"] }),
    await phone.get(`/api/loops/${loop.id}/document?path=../../.gitconfig`),
    await loop.start("Another"),
  ].map(({ status }) => status);
  expect(statuses).toEqual([403, 403, 403, 403, 403, 400, 400, 404, 409]);
  expect(await loop.outcomes()).toEqual(["design ok"]);

  const answers = await Promise.all([approver, phone].map((one) => one.answer(gate, { option: "On disk" })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  await loop.gate("Enough.");
  expect(loop.baton().findings).toEqual([`${DECISION.question} Decided: On disk`]);
  expect((await pushes.next()).payload.notification.body).toBe("app: Enough.");
  expect((await phone.get("/api/history?search=on+disk")).body.prompts).toMatchObject([
    {
      id: gate.id,
      answer: "Answered",
      note: "On disk",
      by: expect.stringContaining("device"),
      cwd: loop.repo,
    },
  ]);
});

test("gates are released by the command and by hand, and the round limit asks before going on", async () => {
  const { phone, loop } = await startLoopDeck({ maxRounds: 1 });
  loop.script("review", 1, returns({ ...ACCEPT, deviceCheck: DEVICE_CHECK }));
  loop.script("review", 2, returns(REVISE));
  await loop.start();
  const check = await loop.gate(DEVICE_CHECK.question);
  expect((await loop.cli("release", "maybe")).stderr).toContain('options are "Fail", "Pass"');
  await loop.cli(
    "release",
    " FAIL ",
    "-m",
    "It jumps",
    "--attach",
    loop.write("_bus/build/frames.log", "33 ms"),
  );
  expect((await phone.answer(check, { option: "Pass" })).status).toBe(409);

  expect((await loop.gate("not accepted after round 1")).detail.gate.kind).toBe("round_limit");
  loop.edit((baton) => ({ ...baton, gate: { ...baton.gate, answer: "one more round" } }));
  await phone.answer(await loop.gate("not accepted after round 2"), { option: "Stop" });
  const instruction = loop.read("_bus/tickets/001-speed-up-the-list/round-2/instruction.md");
  expect(instruction).toMatch(/Acceptance criteria.*It jumps/s);
  expect(loop.read(/Attached: (\S+)/.exec(instruction)[1])).toBe("33 ms");
  expect(loop.baton()).toMatchObject({ owner: "human", gate: null, reviews: 2, overturns: 1 });
});

test("an invalid hand edit halts the loop, names its field and is never written over", async () => {
  const { server, phone, loop, pushed } = await startLoopDeck();
  const design = held(returns(DESIGN));
  loop.script("design", 1, design.step);
  loop.script("implementation", 1, returns({ blocked: "Enough." }));
  await loop.start();
  await design.reached();
  await loop.cli("pause");
  design.release();
  await loop.when(({ baton, activity }) => baton.owner === "impl" && !activity);

  const valid = loop.read("_bus/state.json");
  const broken = valid.replace('"impl"', '"implementer"');
  loop.write("_bus/state.json", broken);
  await loop.when(({ problem }) => problem?.includes('line 4: "owner"'));
  for (const command of ["status", "resume", "stop"])
    expect((await loop.cli(command)).stderr).toContain('"owner"');
  // A push that is on its way when the server stops is sent again.
  await expect
    .poll(async () => (await phone.get("/api/push")).body.attempts)
    .toMatchObject([{ outcome: "sent" }]);
  await server.stop();
  await server.start();
  await loop.when(({ problem }) => problem);
  expect(loop.read("_bus/state.json")).toBe(broken);
  expect(await loop.outcomes()).toEqual(["design ok"]);

  loop.write("_bus/state.json", valid.replace('"paused": true', '"paused": false'));
  await loop.gate("Enough.");
  await expect.poll(pushed).toEqual([expect.stringContaining('line 4: "owner"'), "app: Enough."]);
});

test("a person's commands work during a run, and their edit takes effect once they own up to it", async () => {
  const { server, phone, loop } = await startLoopDeck();
  const design = held(returns(DESIGN));
  loop.script("design", 1, design.step);
  await loop.start();
  await design.reached();
  expect((await (await server.pair("view")).get("/api/loops")).status).toBe(200);
  loop.edit((baton) => ({ ...baton, owner: "human", round: 7 }));
  await phone.answer(await loop.gate("Was that you?"), { option: "It was me" });
  expect(loop.baton()).toMatchObject({ owner: "human", round: 7, gate: null });
  expect(await loop.outcomes()).toEqual(["design stopped"]);
});

test("what is too large is refused, and a loop whose folder is deleted is forgotten", async () => {
  const { phone, loop } = await startLoopDeck({ branch: "elsewhere" });
  expect((await loop.start("가".repeat(MAX_DOCUMENT_CHARACTERS + 1))).status).toBe(400);
  expect((await loop.cli("start", "missing.md")).stderr).toContain("There is no file missing.md");
  expect((await loop.start("가".repeat(MAX_DOCUMENT_CHARACTERS))).status).toBe(200);
  await loop.gate("elsewhere");
  const large = loop.write("large.log", "x".repeat(MAX_ATTACHMENT_BYTES + 1));
  expect((await loop.cli("release", "1", "--attach", large)).stderr).toContain("is larger than");
  await phone.post(
    `/api/loops/${loop.id}/attachments?name=${encodeURIComponent("../../사진 1.txt")}`,
    "text",
  );
  const folder = join(loop.repo, "_bus/tickets", loop.baton().ticket, "round-1/attachments");
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^\w+-사진-1\.txt$/)]);

  rmSync(join(loop.repo, "_bus"), { recursive: true });
  await expect.poll(loop.view).toBeUndefined();
  expect(await phone.inbox()).toEqual([]);
});
