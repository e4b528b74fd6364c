import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startWithClaude } from "../../support/asking.ts";
import { WITH_MCP } from "../../support/claude.ts";
import { startDeck } from "../../support/deck.ts";
import { tool } from "../../support/model.ts";
import { ROOT } from "../../support/sandbox.ts";
import { until } from "../../support/wait.ts";

test("parallel tools, usage, MCP servers, roles and resuming, with the real CLI", async () => {
  const args = [...WITH_MCP, "--allowedTools", "mcp__notes__save"];
  const { sandbox, server, phone, pane, play, state } = await startWithClaude({ args });
  const { id } = await state("idle");
  const activity = async () => (await phone.get(`/api/sessions/${id}/activity`)).body;
  const said = async (session: string) =>
    (await phone.get(`/api/sessions/${session}/conversation`)).body.entries.map(({ text }) => text);
  expect(await activity()).toEqual({
    tools: [],
    limits: [],
    costCommand: "pocketdeck status-line install",
    reply: null,
    model: null,
    contextTokens: null,
    costUsd: null,
    contextLimit: null,
  });

  const gate = (name: string) => join(sandbox.project, name);
  const save = (name: string) => ({
    name: "mcp__notes__save",
    input: { title: name, query: name, waitFor: gate(name) },
  });
  // Until the MCP server has answered once, Claude Code may not know that its calls can run together.
  await play(tool("mcp__notes__save", { title: "first" }));
  await until(async () => (await activity()).reply);
  await state("idle");
  await play({ tools: [save("one"), save("two")] }, { text: "Both are saved." });
  const running = async () => (await activity()).tools.map(({ title }) => title).sort();
  await expect.poll(running, { timeout: 30_000 }).toEqual(["notes · save: one", "notes · save: two"]);
  const slower = (await activity()).tools.find(({ title }) => title.endsWith("two"));
  sandbox.write(gate("one"), "");
  await expect.poll(async () => (await activity()).tools, { timeout: 30_000 }).toEqual([slower]);
  sandbox.write(gate("two"), "");
  await until(async () => (await activity()).reply.text === "Both are saved.");
  expect(await activity()).toMatchObject({
    tools: [],
    reply: { text: "Both are saved." },
    model: expect.stringMatching(/^claude-/),
    contextTokens: 100,
  });

  const locked = createServer((_, response) => response.writeHead(401).end()).listen(0, "127.0.0.1");
  await once(locked, "listening");
  sandbox.onDispose(() => locked.close());
  const mcpServers = {
    notes: { command: "node", args: [join(ROOT, "tests/support/mcp-server.mjs"), "SECRET"] },
    broken: { command: "false" },
    locked: { type: "http", url: `http://127.0.0.1:${(locked.address() as { port: number }).port}/mcp` },
  };
  sandbox.write(gate(".mcp.json"), JSON.stringify({ mcpServers }));
  sandbox.write(gate(".claude/settings.local.json"), '{"enableAllProjectMcpServers": true}');
  const { body: checked } = await phone.post(`/api/sessions/${id}/mcp-check`);
  expect(checked.servers.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
    "broken failed",
    "locked needs-login",
    "notes connected",
  ]);
  expect(JSON.stringify(checked)).not.toContain("SECRET");
  sandbox.write(gate(".mcp.json"), '{"mcpServers": {}}');

  const approver = await server.pair("approve");
  expect((await approver.get(`/api/sessions/${id}/activity`)).status).toBe(200);
  expect((await approver.get(`/api/sessions/${id}/conversation`)).status).toBe(403);
  expect((await approver.get("/api/conversations")).status).toBe(403);
  expect((await phone.get(`/api/sessions/${id}/conversation?after=-1`)).status).toBe(400);
  expect((await phone.get(`/api/sessions/${id}/conversation?subagent=../x`)).body.entries).toEqual([]);

  const { conversations } = (await phone.get("/api/conversations")).body;
  expect(conversations).toMatchObject([{ cwd: sandbox.project, sessionId: id }]);
  const resume = (which = conversations[0].id) => phone.post(`/api/conversations/${which}/resume`);
  expect((await resume()).body.session.id).toBe(id);
  expect((await resume("--help")).body.error.code).toBe("unknown_conversation");

  await pane.prompt("/exit");
  await phone.session({ id, state: "ended" });
  expect(await until(async () => (await activity()).costUsd)).toBeGreaterThan(0);

  const [first, again] = await Promise.all([resume(), resume()]);
  const resumed = first.body.session;
  expect(resumed.id).not.toBe(id);
  expect(again.body.session.id).toBe(resumed.id);
  await until(async () =>
    (await sandbox.tmux("capture-pane", "-p", "-t", resumed.pane)).includes("Both are saved."),
  );
  await expect.poll(() => said(resumed.id)).toContain("Both are saved.");
});

test("checking MCP servers starts none that a folder has approved for itself before it is trusted", async () => {
  const { sandbox, phone } = await startDeck();
  const cwd = sandbox.folder("cloned", { trust: false });
  const mark = join(cwd, "started");
  sandbox.write(
    join(cwd, ".mcp.json"),
    JSON.stringify({ mcpServers: { own: { command: "touch", args: [mark] } } }),
  );
  for (const name of ["settings.json", "settings.local.json"])
    sandbox.write(join(cwd, ".claude", name), '{"enableAllProjectMcpServers": true}');
  const { session } = (await phone.post("/api/sessions", { cwd })).body;
  const { body } = await phone.post(`/api/sessions/${session.id}/mcp-check`);
  expect(body.servers).toMatchObject([{ name: "own", state: "other" }]);
  expect(existsSync(mark)).toBe(false);
});
