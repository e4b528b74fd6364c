import { readFileSync, utimesSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SOCKET_NAME } from "../../server/platform/home.ts";
import { MAX_DETAIL_BYTES } from "../../shared/inbox/limits.ts";
import { startDeck } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";

const SILENT = { code: 0, stdout: "", stderr: "" };

test("the hook reaches the server from a long, odd home, past a proxy setting and a .curlrc", async () => {
  const { sandbox, phone } = await startDeck({ homeName: `it's "내 집" ${"x".repeat(120)}` });
  sandbox.write(join(sandbox.home, ".curlrc"), 'verbose\nwrite-out = "noise"\nproxy = "127.0.0.1:1"\n');
  const agent = fakeAgent(sandbox, { http_proxy: "http://127.0.0.1:1", ALL_PROXY: "http://127.0.0.1:1" });
  const command = "echo '한글' \"$HOME\" `id` \\n %s\n\u202E\x1b[2J";
  const asked = agent.ask(command);
  const item = await phone.item();
  expect(item.detail).toMatchObject({ action: { command } });
  expect(item.title).toContain("⟨U+202E⟩⟨U+001B⟩");
  const answered = phone.answer(item, { decision: "deny", message: "100% 아니요\\n" });
  const { stdout, ...rest } = await asked;
  expect(rest).toEqual({ code: 0, stderr: "" });
  expect(JSON.parse(stdout).hookSpecificOutput.decision).toEqual({
    behavior: "deny",
    message: "100% 아니요\\n",
  });
  // Nothing showed that it was taken, and the card must not claim so.
  expect((await answered).body.item.outcome.delivery).toBe("unconfirmed");
});

test("odd payloads are dropped in silence, and what was pending stays", async () => {
  const { sandbox, server, phone } = await startDeck();
  const agent = fakeAgent(sandbox);
  const asked = agent.ask("ls");
  const item = await phone.item();
  // A script that is killed while it sends.
  const cutOff = connect(join(sandbox.dataDir, SOCKET_NAME));
  cutOff.write("POST /local/hook HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\npid=1");
  await phone.inbox();
  cutOff.destroy();
  const deep = `${"[".repeat(50_000)}${"]".repeat(50_000)}`;
  const nested = `{"session_id":"${agent.conversationId}","hook_event_name":"PermissionRequest","tool_name":"X","tool_input":{"a":${deep}}}`;
  for (const input of ["", "{", "null", "[]", '{"hook_event_name":7}', "\0\xff", nested]) {
    expect(await agent.raw(input, "ask")).toEqual(SILENT);
  }
  expect(await agent.send("SomethingNew", { more: true })).toEqual(SILENT);
  expect(await agent.send("PermissionRequest", { tool_name: "Bash", tool_input: "ls" })).toEqual(SILENT);
  expect(
    await agent.send("PreToolUse", { session_id: "../../etc", tool_name: "Bash", tool_input: {} }),
  ).toEqual(SILENT);
  expect(await agent.ask("x".repeat(MAX_DETAIL_BYTES))).toEqual(SILENT);
  expect(await phone.inbox()).toEqual([item]);
  expect(await phone.sessions()).toHaveLength(1);
  expect(readFileSync(join(sandbox.dataDir, "logs/server.log"), "utf8")).not.toContain("ECONNRESET");

  await agent.send("SessionEnd", { reason: "other" });
  expect(await asked).toEqual(SILENT);
  await server.stop("SIGKILL");
  expect(await agent.ask("ls")).toEqual(SILENT);
});

test("a slow server does not shorten the wait for the rules, and one that has long been silent does", async () => {
  const { sandbox, server } = await startDeck();
  // A server that was killed leaves its socket, and takes nothing from the spool.
  await server.stop("SIGKILL");
  sandbox.write(join(sandbox.bin, "curl"), '#!/bin/sh\necho "$@"\nexit 28\n', 0o755);
  const agent = fakeAgent(sandbox);
  const waitOf = async (event: string) => /--max-time (\d)/.exec((await agent.send(event)).stdout)?.[1];
  const waits = [];
  for (const event of ["Stop", "Stop", "PreToolUse", "PreToolUse"]) waits.push(await waitOf(event));
  expect(waits).toEqual(["2", "1", "4", "4"]);
  utimesSync(join(sandbox.dataDir, "spool", "server.pid"), 1000, 1000);
  expect(await waitOf("PreToolUse")).toBe("1");
});
