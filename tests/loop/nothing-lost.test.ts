// No role runs here: on the wrong branch, a loop blocks before its first.
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startLoopDeck } from "./setup.ts";

const BLOCKED = { branch: "elsewhere" };

test("text that is not UTF-8 is refused by name, as a ticket or in _bus", async () => {
  const { sandbox, loop } = await startLoopDeck(BLOCKED);
  const saved = {
    "windows-1252.md": Buffer.from("Fix the caf\xe9 list", "latin1"),
    "euc-kr.md": Buffer.from("b8f1b7cfc0bb20bafcb8a3b0d4", "hex"),
    "utf-16.md": Buffer.from("Fix the list", "utf16le"),
  };
  for (const [name, bytes] of Object.entries(saved)) {
    sandbox.write(join(loop.repo, name), bytes);
    expect((await loop.cli("start", name)).stderr).toContain(`${name} is not UTF-8 text`);
  }
  for (const line of ['pocketdeck loop start "$(cat euc-kr.md)"', "pocketdeck loop start -f - < euc-kr.md"])
    expect((await sandbox.run("sh", ["-c", line], { cwd: loop.repo })).stderr).toContain("is not UTF-8 text");
  expect(loop.baton().ticket).toBeNull();

  sandbox.write(join(loop.repo, "_bus/prompts/designer.md"), saved["euc-kr.md"]);
  await loop.start();
  await loop.gate("_bus/prompts/designer.md is not UTF-8 text");
});

test("history says who closed a gate, and with what", async () => {
  const { phone, loop } = await startLoopDeck(BLOCKED);
  const endings = [
    [() => loop.order("stop"), "Stop", "device"],
    [() => loop.cli("stop"), "Stop", "the command line"],
    [() => loop.cli("release", "1"), "Try again", "the command line"],
    [
      () => loop.edit((baton) => ({ ...baton, gate: { ...baton.gate, answer: "stop" } })),
      "Stop",
      "a hand edit",
    ],
    [() => loop.edit((baton) => ({ ...baton, gate: null })), "Remove the gate", "a hand edit"],
  ] as const;
  await loop.start();
  for (const [close, note, by] of endings) {
    await loop.order("resume");
    const { id } = await loop.gate();
    await close();
    await expect
      .poll(async () => (await phone.get("/api/history")).body.prompts.find((one) => one.id === id))
      .toMatchObject({ note, by: expect.stringContaining(by) });
  }
  expect(loop.read(`_bus/tickets/${loop.baton().ticket}/round-1/gates.md`)).toMatch(
    /\*\*Stop\*\*, by .*device/,
  );
});

test("an unfinished ticket is put aside with a warning, can be read, and reopens where it was", async () => {
  const { sandbox, phone, loop } = await startLoopDeck(BLOCKED);
  const get = (route: string) => phone.get(`/api/loops/${loop.id}/${route}`);
  await loop.start("First");
  await loop.order("stop");
  loop.edit((baton) => ({ ...baton, round: 3, state: "impl_requested", findings: ["On disk", "Small"] }));
  const left = (await loop.when(({ baton }) => baton.round === 3)).baton;
  expect((await loop.cli("start", "Second")).stderr).toContain("loop reopen 001-first");

  const { tickets, rounds } = (await get("history?ticket=001-first")).body;
  expect(tickets).toMatchObject([
    { name: "002-second" },
    { name: "001-first", isDone: false, canReopen: true },
  ]);
  expect(rounds[0].documents).toEqual(["tickets/001-first/round-1/gates.md"]);
  expect((await get("document?path=tickets/001-first/ticket.md")).body.markdown).toBe("First\n");
  const link = "tickets/001-first/round-1/report.md";
  symlinkSync(join(sandbox.home, ".gitconfig"), join(loop.repo, "_bus", link));
  for (const route of [`document?path=${link}`, "history?ticket=..", "attachment?path=config.jsonc"])
    expect((await get(route)).status).toBe(404);

  expect((await loop.cli("reopen", "001-first")).stderr).toContain("A gate is open");
  await loop.order("stop");
  await loop.cli("reopen", "001-first");
  expect(loop.baton()).toEqual(left);
  expect((await loop.cli("withdraw", "1")).stdout).toContain("Finding 1: Small");
});

test("an invalid baton is an item and a push, and can be restored from there", async () => {
  const { phone, loop, pushed } = await startLoopDeck(BLOCKED);
  await loop.start();
  await loop.gate("elsewhere");
  loop.write("_bus/state.json", "{ my half-made edit");
  const halt = () => phone.item("state.json, line 1");
  await phone.answer(await halt(), { option: "Look again" });
  await expect.poll(pushed).toContainEqual(expect.stringContaining("state.json, line 1"));
  await phone.answer(await halt(), { option: "Restore the baton" });
  await loop.when(({ problem }) => !problem);
  expect((await loop.gate("elsewhere")).title).toContain("elsewhere");
  const [aside] = readdirSync(join(loop.repo, "_bus/set-aside"));
  expect(loop.read(`_bus/set-aside/${aside}`)).toBe("{ my half-made edit");
});

test("a loop whose _bus is deleted says so, and Undo brings it back", async () => {
  const { phone, loop, pushed } = await startLoopDeck(BLOCKED);
  await loop.start();
  await loop.gate();
  const baton = loop.baton();
  rmSync(join(loop.repo, "_bus"), { recursive: true });
  await expect.poll(loop.view).toBeUndefined();
  await expect.poll(pushed).toContainEqual(expect.stringContaining("Undo brings it back"));
  const [{ id }] = (await phone.get("/api/undo")).body.entries;
  expect((await phone.post(`/api/undo/${id}`, {})).status).toBe(200);
  expect((await phone.get("/api/loops")).body.loops).toMatchObject([{ baton }]);
  expect(loop.read(`_bus/tickets/${baton.ticket}/ticket.md`)).toBe("Speed up the list\n");
  expect(await loop.git("status", "--short")).toBe("");
});
