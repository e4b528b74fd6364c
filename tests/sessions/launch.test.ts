import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { spawn } from "node-pty";
import { expect, test } from "vitest";
import { MAX_BODY_BYTES } from "../../shared/platform/limits.ts";
import { startDeck } from "../support/deck.ts";
import { until } from "../support/wait.ts";

const RECORD =
  'require("fs").writeFileSync("seen.json", JSON.stringify([process.argv.slice(1), process.env])); setInterval(() => {}, 1e6)';

test("a command's words and its folder arrive as they are, with nobody else's identity", async () => {
  const { sandbox, phone } = await startDeck({
    env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "outer", TMUX_PANE: "%99" },
  });
  sandbox.write(join(sandbox.home, ".tmux.conf"), "set -g base-index 1\nset -g destroy-unattached on\n");
  const cwd = sandbox.folder("a b:c.한 #{pid};");
  const words = [";", "end;", "back\\;", "$(id)", "#{pid}", "-x", "", "둘 셋"];
  const command = ["node", "-e", RECORD, "--", ...words];
  const { session } = (await phone.post("/api/sessions", { cwd: "~/a b:c.한 #{pid};/ ", command })).body;
  expect(session).toMatchObject({ cwd, state: "idle", reason: "Running node" });
  const [argv, env] = await until(() => JSON.parse(readFileSync(join(cwd, "seen.json"), "utf8")));
  expect(argv).toEqual(words);
  expect([env.CLAUDECODE, env.CLAUDE_CODE_SESSION_ID, env.TMUX_PANE]).toEqual([
    undefined,
    undefined,
    session.pane,
  ]);
  expect((await phone.get("/api/folders")).body.folders).toEqual([cwd]);

  await phone.request("DELETE", `/api/sessions/${session.id}`);
  await phone.session({ id: session.id, state: "ended", pane: null });
  await expect(sandbox.tmux("list-panes", "-a")).rejects.toThrow();
  await phone.request("DELETE", `/api/sessions/${session.id}`);
  expect(await phone.sessions()).toEqual([]);
});

test("new gives its caller's environment, whatever the tmux server has", async () => {
  const { sandbox } = await startDeck();
  await sandbox.run("tmux", ["-S", sandbox.tmuxSocket, "new-session", "-d"], { env: { OF_TMUX: "1" } });
  const recorder = sandbox.write(
    join(sandbox.home, "tools/recorder"),
    `#!/usr/bin/env node\n${RECORD}`,
    0o755,
  );
  const env = {
    PATH: `${dirname(recorder)}:${sandbox.env.PATH}`,
    AWS_PROFILE: "it's\n$(id) 한",
    LARGE: "x".repeat(40_000),
    "odd.name": "kept",
  };
  const cwd = sandbox.project;
  await sandbox.run("pocketdeck", ["new", "--", "recorder"], {
    cwd,
    env: { ...env, CLAUDE_CONFIG_DIR: undefined },
  });
  const [, seen] = await until(() => JSON.parse(readFileSync(join(cwd, "seen.json"), "utf8")));
  expect(seen).toMatchObject({ ...env, PWD: cwd, TMUX_PANE: "%1" });
  expect([seen.OF_TMUX, seen.CLAUDE_CONFIG_DIR]).toEqual([undefined, undefined]);
  expect(readdirSync(join(sandbox.dataDir, "starting"))).toEqual([]);
});

test("new, ls and attach", async () => {
  const { sandbox, phone } = await startDeck();
  const { session } = JSON.parse((await sandbox.pocketdeck("new", "--json", "app")).stdout);
  await phone.session({ id: session.id, reason: "Ready for a prompt" });
  await sandbox.pocketdeck("new", "--", "cat", "-u");
  const { stdout } = await sandbox.pocketdeck("ls");
  expect(stdout).toMatch(
    new RegExp(`${session.id} +idle .* app · Ready for a prompt\n.* home · Running cat`),
  );
  expect((await sandbox.pocketdeck("attach")).stderr).toContain("Several sessions fit");

  const terminal = spawn("pocketdeck", ["attach", session.id.slice(0, 8)], { env: sandbox.env });
  sandbox.onDispose(() => terminal.kill());
  let shown = "";
  terminal.onData((data) => {
    shown += data;
  });
  await expect.poll(() => shown).toContain("Claude");
  expect((await phone.get(`/api/sessions/${session.id}/screen`)).body.text).toContain("\x1b[");
});

test("bad input is named, and starts nothing", async () => {
  const { phone } = await startDeck();
  const cases: [unknown, number, string][] = [
    ["{", 400, "bad_json"],
    [[], 400, "bad_request"],
    [{ cwd: "~/app", command: "ls -l" }, 400, "bad_request"],
    [{ cwd: "~/app\0" }, 400, "bad_request"],
    [{ cwd: "~/app", model: "--help" }, 400, "bad_request"],
    [{ cwd: "~/app", mode: "reckless" }, 400, "bad_request"],
    [{ cwd: "~/app", account: "~/app" }, 400, "unknown_account"],
    [{ cwd: "~/nowhere" }, 400, "bad_folder"],
    [{ cwd: "~/.claude/.claude.json" }, 400, "bad_folder"],
    [{ cwd: "~/app", command: ["no-such-program"] }, 400, "command_missing"],
    [{ cwd: "~/app", command: ["echo", "x".repeat(9000)] }, 413, "too_large"],
    [{ cwd: "x".repeat(MAX_BODY_BYTES) }, 413, "too_large"],
  ];
  for (const [body, status, code] of cases) {
    expect(await phone.post("/api/sessions", body)).toMatchObject({ status, body: { error: { code } } });
  }
  expect((await phone.get("/api/sessions/nope/screen")).body.error.code).toBe("unknown_session");
  expect((await phone.answer({ id: "nope" }, { decision: "allow" })).body.error.code).toBe("unknown_item");
  expect(await phone.sessions()).toEqual([]);
});

test("a program that is only on a login shell's PATH is found", async () => {
  const { sandbox, phone } = await startDeck();
  sandbox.write(join(sandbox.home, "tools/agent"), "#!/bin/sh\nexec cat\n", 0o755);
  sandbox.write(join(sandbox.home, ".profile"), 'echo Welcome\nexport PATH="$HOME/tools:$PATH"\n');
  expect((await phone.post("/api/sessions", { cwd: "~", command: ["agent"] })).status).toBe(200);
});
