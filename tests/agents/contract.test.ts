// What pocketdeck promises of every agent, on each real CLI. Only how it is started differs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type AgentDeck, startAgentDeck } from "../support/agent-deck.ts";
import { gated, waitsAt } from "../support/asking.ts";
import { startClaude } from "../support/claude.ts";
import { startCodex } from "../support/codex.ts";
import { bash, tool } from "../support/model.ts";
import { killGroup } from "../support/sandbox.ts";
import { until } from "../support/wait.ts";

describe.each([
  { agent: "claude", start: startClaude },
  { agent: "codex", start: startCodex },
])("$agent", ({ agent, start }) => {
  let deck: AgentDeck;
  beforeAll(async () => {
    deck = await startAgentDeck(start, { codex: true });
  });
  afterAll(() => deck?.sandbox.dispose());

  const read = (name: string) => readFileSync(join(deck.sandbox.project, name), "utf8");
  const pushed = (text: string) =>
    until(() => deck.pushes.received.find(({ text: sent }) => sent.includes(text)));

  async function ask(command: string) {
    await deck.play(bash(command));
    return deck.phone.item(command);
  }

  test("it is listed once, with its folder, and ready", async () => {
    await deck.state("idle");
    expect(await deck.phone.sessions()).toMatchObject([{ agent, cwd: deck.sandbox.project }]);
  });

  test("a request is shown and pushed, and Allow runs it", async () => {
    const item = await ask("touch allowed");
    expect(item).toMatchObject({
      kind: "permission",
      sessionId: deck.id,
      title: "Bash: touch allowed",
      detail: { action: { type: "command", command: "touch allowed" }, cwd: deck.sandbox.project },
    });
    await deck.state("waiting", item.title);
    await pushed("touch allowed");
    expect(deck.made("allowed")).toBe(false);

    const { body } = await deck.phone.answer(item, { decision: "allow" });
    expect(body.item.status).toBe("answered");
    await expect.poll(async () => (await deck.stored(item)).outcome.delivery).toBe("taken");
    await deck.state("idle", "Finished");
    expect(deck.made("allowed")).toBe(true);
  });

  test("Deny runs nothing, and its reason reaches the model", async () => {
    expect((await deck.phone.answer(await ask("touch denied"), { decision: "deny" })).status).toBe(200);
    const again = await ask("touch denied-again");
    await deck.phone.answer(again, { decision: "deny", message: "Use the 새 script." });
    await deck.told("Use the 새 script.");
    await deck.state("idle", "Finished");
    expect([deck.made("denied"), deck.made("denied-again")]).toEqual([false, false]);
    expect((await deck.stored(again)).outcome.delivery).toBe("taken");
  });

  test("after Always, the same command runs with no card", async () => {
    const command = "git init -q always";
    const item = await ask(command);
    expect(item.detail.always.rules.join()).toContain("git init");
    await deck.phone.answer(item, { decision: "always" });
    await deck.state("idle", "Finished");
    await deck.sandbox.run("mv", ["always", "once"], { cwd: deck.sandbox.project });
    await deck.play(bash(command), { text: "Ran unasked." });
    await deck.phone.reply("Ran unasked.");
    expect([deck.made("once"), deck.made("always")]).toEqual([true, true]);
  });

  test("a change to a file is shown as a diff", async () => {
    const path = join(deck.sandbox.project, "notes.txt");
    await deck.play(tool("Write", { file_path: path, content: "one\ntwo\n" }));
    const item = await deck.phone.item("notes.txt");
    const hunks = [{ lines: ["+one", "+two"] }];
    expect(item.detail.action).toMatchObject({ type: "diff", path, change: "create", hunks });
    await deck.phone.answer(item, { decision: "allow" });
    await deck.state("idle", "Finished");
    expect(read("notes.txt")).toBe("one\ntwo\n");
  });

  test("an answer at the desk closes the card, and a late one gets 409", async () => {
    const item = await ask("touch at-desk");
    await deck.pane.choose("1");
    await expect.poll(async () => (await deck.stored(item)).status).toBe("answered-elsewhere");
    const late = await deck.phone.answer(item, { decision: "deny" });
    expect([late.status, late.body.error.code]).toEqual([409, "answered_elsewhere"]);
    await deck.state("idle", "Finished");
    expect(deck.made("at-desk")).toBe(true);
  });

  test("of two devices that answer at once, one wins, and the other is told", async () => {
    const tablet = await deck.server.pair("approve");
    const item = await ask("touch raced");
    const [allow, deny] = await Promise.all([
      deck.phone.answer(item, { decision: "allow" }),
      tablet.answer(item, { decision: "deny" }),
    ]);
    expect([allow.status, deny.status].sort()).toEqual([200, 409]);
    await deck.state("idle");
    expect(deck.made("raced")).toBe(allow.status === 200);
  });

  test("a reply is pushed, and its answer arrives once, as the user's turn", async () => {
    await deck.play({ text: "Which one shall I keep?" });
    const reply = await deck.phone.reply("Which one shall I keep?");
    await pushed("Which one shall I keep?");
    const message = `${deck.cue({ text: "Both are kept." })} 둘 다.`;
    for (const _ of ["sent", "repeated"])
      expect((await deck.phone.answer(reply, { message })).status).toBe(200);
    await deck.phone.reply("Both are kept.");
    expect(deck.prompts().filter((text) => text.includes(message))).toHaveLength(1);
    await deck.pane.sees("둘 다.");
  });

  test("Stop ends the turn and its command, and a prompt that was queued goes on", async () => {
    const interrupt = async () => (await deck.phone.post(`/api/sessions/${deck.id}/interrupt`)).body;
    expect(await interrupt()).toEqual({ stopped: false });
    const gate = join(deck.sandbox.root, "no");
    await deck.phone.answer(await ask(gated(gate, "unstopped")), { decision: "allow" });
    await deck.state("working");
    await until(() => waitsAt(gate));
    expect((await deck.send(deck.cue({ text: "The queued one ran." }))).status).toBe(200);
    expect(await interrupt()).toEqual({ stopped: true });
    await deck.phone.reply("The queued one ran.");
    await expect.poll(() => waitsAt(gate)).toBe(false);
  });

  test("a card outlives a killed server, and its answer runs the command once", async () => {
    const item = await ask("echo ran >> survived");
    await deck.server.stop("SIGKILL");
    await deck.server.start();
    await deck.state("waiting");
    await expect.poll(async () => (await deck.phone.answer(item, { decision: "allow" })).status).toBe(200);
    await deck.state("idle");
    expect(read("survived")).toBe("ran\n");
    expect(await deck.phone.inbox()).toEqual([]);
  });

  test("with the server down, the desk works as before, and the inbox catches up afterwards", async () => {
    await deck.play(bash("touch without-us"), { text: "Done without you." });
    const item = await deck.phone.item("without-us");
    await deck.server.stop("SIGKILL");
    await deck.pane.choose("1");
    await deck.pane.sees("Done without you.");
    await deck.server.start();
    await deck.phone.reply("Done without you.");
    expect(deck.made("without-us")).toBe(true);
    expect((await deck.phone.answer(item, { decision: "deny" })).status).toBe(409);
    expect(await deck.phone.sessions()).toHaveLength(1);
  });

  test("a killed agent's session ends, and its card can no longer be answered", async () => {
    const item = await ask("touch too-late");
    killGroup(await deck.pane.pid());
    await deck.state("ended");
    const late = await deck.phone.answer(item, { decision: "allow" });
    expect([late.status, late.body.error.code]).toEqual([409, "item_gone"]);
    expect(deck.made("too-late")).toBe(false);
    expect(await deck.phone.sessions()).toHaveLength(1);
  });
});
