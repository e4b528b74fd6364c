import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createSandbox } from "../support/sandbox.ts";
import { clientFor } from "../support/server.ts";
import { toy } from "./toy.ts";

// It looks for the package's files from dist/, and here the server runs from its source.
vi.mock("../../server/platform/package.ts", async (original) => ({
  ...(await original<object>()),
  packagePath: (...parts: string[]) => join(import.meta.dirname, "..", "..", ...parts),
}));

/** The server runs in this process, since the built one has no toy. It gets the sandbox's environment only. */
async function startWithToy() {
  const sandbox = await createSandbox();
  const outside = { ...process.env };
  const useEnvironment = (env: object) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, env);
  };
  useEnvironment(sandbox.env);
  onTestFinished(() => sandbox.dispose().finally(() => useEnvironment(outside)));

  const { claude } = await import("../../server/agents/claude/index.ts");
  const { Config } = await import("../../server/platform/config.ts");
  const { createDataFolder } = await import("../../server/platform/home.ts");
  const { startServer } = await import("../../server/server.ts");
  const server = await startServer(createDataFolder(), Config.parse({ port: 0 }), [claude, toy]);
  sandbox.onDispose(server.stop);
  const url = server.core.addresses.localUrl;
  const { code } = server.pairing.invite("full");
  const { headers } = await clientFor(url).post("/api/pair", { code, name: "phone" });
  return clientFor(url, headers.getSetCookie()[0]?.split(";")[0]);
}

test("an agent that is only listed beside Claude Code gets its session, request and reply to the inbox", async () => {
  const phone = await startWithToy();
  const { id } = await phone.session({ agent: "toy", agentLabel: "Toy", state: "idle", pane: null });

  expect((await phone.post(`/api/sessions/${id}/prompt`, { id: "first", text: "make" })).status).toBe(200);
  const request = await phone.item("make");
  await phone.session({ id, state: "waiting", reason: "make" });

  const { body } = await phone.answer(request, { decision: "allow" });
  expect(body.item.outcome.delivery).toBe("taken");
  const reply = await phone.reply("make: allow");
  await phone.session({ id, state: "idle", reason: "Finished" });

  // It takes prompts without a terminal, so an answer to its reply needs no move into tmux.
  expect((await phone.answer(reply, { message: "make install" })).status).toBe(200);
  await phone.item("make install");

  // What it lacks is absent or refused, and never done the way Claude Code would.
  expect((await phone.get(`/api/sessions/${id}/mode`)).body.modes).toEqual([]);
  expect((await phone.session({ id })).agentLacks).toEqual(["interrupt", "continue", "mcp"]);
  const stop = await phone.post(`/api/sessions/${id}/interrupt`);
  expect([stop.status, JSON.stringify(stop.body)]).toEqual([409, expect.stringContaining("Toy cannot")]);
  expect((await phone.post("/api/sessions", { cwd: "~", agent: "toy" })).status).toBe(409);
  expect((await phone.post("/api/sessions", { cwd: "~", agent: "other" })).status).toBe(400);
});
