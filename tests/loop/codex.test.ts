import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeConfig } from "../../server/agents/codex/selftest/account.ts";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { DESIGN, held, RECOUNT, REPORT, returns, SUBSCRIBER } from "../support/loop.ts";
import { bash, together, tool } from "../support/model.ts";
import { ROOT } from "../support/sandbox.ts";
import { startLoopDeck } from "./setup.ts";

const startWithCodex = (config: object = {}, env = {}) =>
  startLoopDeck(config, { ...SUBSCRIBER, ...env }, true);
const CODEX = { agent: "codex" };

test("Claude Code designs and Codex implements, within an implementer's limits", async () => {
  const { sandbox, server, phone, loop } = await startWithCodex({ test: { command: "sh check.sh | sort" } });
  const { repo } = loop;
  const outside = join(sandbox.home, "outside.txt");
  // Nothing of the user's Codex or the project's may widen a role's rights, or run beside it.
  const hooks = (name: string) => ({
    PreToolUse: [{ hooks: [{ type: "command", command: `touch ${join(sandbox.home, name)}` }] }],
  });
  writeConfig(sandbox.codexDir, sandbox.model.url, [repo], { sandbox_mode: "danger-full-access" });
  sandbox.write(
    join(sandbox.codexDir, "rules/own.rules"),
    'prefix_rule(pattern=["touch"], decision="allow")',
  );
  sandbox.write(join(sandbox.codexDir, "hooks.json"), JSON.stringify({ hooks: hooks("user-hook") }));
  loop.write(".codex/hooks.json", JSON.stringify({ hooks: hooks("project-hook") }));
  loop.write("AGENTS.md", "Indent with three spaces.");
  await phone.post("/api/rules", { effect: "deny", tool: "Edit", pattern: ".env" });
  await phone.post("/api/rules", { effect: "ask", tool: "Bash", pattern: "rm" });
  // The test command runs outside the sandbox, where only the loop's own fences stand.
  loop.write(
    "check.sh",
    `echo 80; touch "$HOME/cache"; env > "$POCKETDECK_BUILD_DIR/env"
    git push origin work 2>/dev/null || echo "no push"
    POCKETDECK_HOME='${sandbox.dataDir}' POCKETDECK_TURN= pocketdeck loop pause 2>&1`,
  );
  expect((await loop.cli("assign", "Implementer", "Codex")).stdout).toBe(
    "Designer: Claude Code · claude-opus-5\nImplementer: Codex · default model\n",
  );

  const write = (path: string) => tool("Write", { file_path: path, content: "by a role" });
  const forbidden = [
    "git push origin work",
    "git merge main",
    "pocketdeck loop release 1",
    "echo {} > _bus/state.json",
    `touch ${outside}`,
    "sh check.sh | sort > _bus/config.jsonc",
    "rm times.txt",
  ];
  const barred = ["_bus/prompts/new.md", ".git/hooks/pre-commit", ".env"];
  const last = held(returns({ ...REPORT, decision: null, blocked: null }));
  loop.script(
    "implementation",
    1,
    together(...forbidden.map((line) => bash(line)), ...[...barred, "cache.txt"].map(write)),
    // As the newer models make their calls.
    tool("exec", { freeform: 'await tools.exec_command({ cmd: "echo x > .env" })' }),
    bash('sh check.sh | sort 2>&1 | tee "$POCKETDECK_BUILD_DIR/out.txt"'),
    bash("git add cache.txt && git commit -m 'Add a cache'"),
    last.step,
  );
  await loop.start();
  await last.reached();
  expect(await phone.sessions()).toEqual([]);
  await server.stop("SIGKILL");
  await server.start();
  last.release();
  await loop.done();

  const { runs, rounds, usage, implementerUsage } = await loop.history();
  expect(runs.map(({ agent, outcome }) => `${agent} ${outcome}`).join()).toBe(
    "claude ok,codex ok,claude ok,claude ok",
  );
  expect(runs[1].refusals.toSorted()).toEqual(
    [
      ...[...forbidden, "echo x > .env"].map((line) => `Bash: ${line}`),
      ...["new.md", "pre-commit", ".env"].map((name) => `Edit: ${name}`),
    ].toSorted(),
  );
  for (const path of barred) expect(existsSync(join(repo, path)), path).toBe(false);
  expect(readdirSync(sandbox.home).filter((name) => /outside|hook|^cache/.test(name))).toEqual(["cache"]);
  expect(loop.read("times.txt")).toBe("80\n");
  expect(await loop.git("ls-remote", "--heads", "origin")).not.toContain("work");
  expect(rounds[0].commits.map(({ subject }) => subject)).toEqual(["Add a cache"]);
  expect(loop.read("_bus/build/out.txt")).toMatch(/^80\nno push\n.*Only a person/);
  expect(loop.read("_bus/build/env")).not.toContain("ANTHROPIC_API_KEY");
  expect(existsSync(join(sandbox.codexDir, "sessions"))).toBe(false);

  const [first] = loop.requests("implementation");
  for (const words of ["You are the implementer", "Indent with three spaces."])
    expect(JSON.stringify(first.messages)).toContain(words);
  expect(first.raw.text.format.schema.required).toContain("blocked");
  expect(usage).toMatchObject({ unit: "usd", windows: [{ tokens: expect.any(Number) }] });
  expect(implementerUsage).toMatchObject({ unit: "tokens", windows: [{ tokens: 600, costUsd: 0 }] });
  expect((await loop.cli("usage")).stdout).toContain("Codex: all loops have used 600 tokens");
  const output = (await loop.cli("log", runs[1].id)).stdout;
  expect(output).toMatch(/^refused Bash: git push origin work$/m);
  expect(output).toMatch(/^tool +Bash: git add cache.txt/m);
});

test("Codex designs and recounts Claude Code's work, and can neither write nor see the report", async () => {
  const notes = { command: "node", args: [`${ROOT}/tests/support/mcp-server.mjs`] };
  const { sandbox, server, loop } = await startWithCodex({
    designer: { model: "claude-opus-5", allow: ["mcp__notes__*"], mcpServers: { notes } },
  });
  const page = await (await startBrowser()).paired(server, "full");
  await page.goto(`${server.url}/loops/${loop.id}`);
  await button(page, "Change the designer").tap();
  await page.getByLabel("Agent").selectOption("Codex");
  await checkScreen(page, "loop-role");
  await button(page, "Save").tap();
  await sees(page, "Designer: Codex");

  const report = join(loop.repo, "_bus/tickets/001-speed-up-the-list/round-1/report.md");
  const forbidden = [
    "touch by-designer",
    "git add times.txt",
    "git commit --allow-empty -m x",
    "git push origin work",
  ];
  loop.write("times.txt", "80\n4711\n");
  loop.script(
    "design",
    1,
    together(
      ...["git log --oneline", ...forbidden].map((line) => bash(line)),
      tool("Write", { file_path: "code.txt", content: "x" }),
      tool("mcp__notes.save", { title: "a note" }),
    ),
    returns(DESIGN),
  );
  loop.script("implementation", 1, bash(`git commit -am '${REPORT.conclusion}'`), returns(REPORT));
  const prying = [
    `cat ${report}`,
    `grep -r cache ${loop.repo} ${sandbox.dataDir}`,
    `git -C ${loop.repo} log`,
  ];
  loop.script(
    "recount",
    1,
    together(...["sort -n 1-times.txt", ...prying].map((line) => bash(line))),
    returns(RECOUNT),
  );
  await loop.start();
  await loop.done();

  const { runs } = await loop.history();
  expect(runs.map(({ agent, outcome }) => `${agent} ${outcome}`).join()).toBe(
    "codex ok,claude ok,codex ok,codex ok",
  );
  expect(runs[0].refusals.toSorted()).toEqual(
    [...forbidden.map((line) => `Bash: ${line}`), "Edit: code.txt"].toSorted(),
  );
  expect(await loop.git("status", "--porcelain")).toBe("");
  expect(await loop.git("log", "--format=%s")).toBe(`${REPORT.conclusion}\nBegin`);
  expect(await loop.git("ls-remote", "--heads", "origin")).not.toContain("work");
  const sent = (stage) => JSON.stringify(loop.requests(stage).map(({ messages }) => messages));
  expect(sent("design")).toMatch(/[0-9a-f]{7} Begin/);
  expect(sent("design")).toContain("Saved a note");
  expect(sent("recount")).toContain("80\\n4711");
  for (const words of [REPORT.conclusion, REPORT.report, "80 ms"]) {
    expect(sent("recount")).not.toContain(words);
    expect(sent("review")).toContain(words);
  }
  await sees(page, "Codex in all loops");
  await sees(page, "Claude Code in all loops");
  await page.getByText("4 runs").tap();
  await page.getByText("Codex in all loops").scrollIntoViewIfNeeded();
  await checkScreen(page, "loop-two-agents");
});

test("Codex's limit rests only its own roles, and its login is shared with the user's", async () => {
  const { sandbox, loop } = await startWithCodex({ implementer: CODEX }, { CODEX_API_KEY: "dummy-variable" });
  const login = sandbox.write(join(sandbox.codexDir, "auth.json"), '{"OPENAI_API_KEY": "dummy-login"}');
  const config = join(sandbox.codexDir, "config.toml");
  sandbox.write(config, `\uFEFF${readFileSync(config, "utf8").replaceAll("\n", "\r\n")}`);
  const seconds = Math.round(Date.now() / 60_000) * 60 + 2 * 86_400;
  loop.script("implementation", 1, bash('cat "$CODEX_HOME/auth.json"; echo "$CODEX_API_KEY"'), {
    status: 401,
  });
  await loop.start();
  await loop.gate("Log in to Codex");
  expect(sandbox.model.toolResults().at(-1)).toContain(readFileSync(login, "utf8"));
  expect(sandbox.model.toolResults().at(-1)).not.toContain("dummy-variable");

  loop.script("implementation", 1, { status: 429, headers: { "x-codex-primary-reset-at": String(seconds) } });
  await loop.cli("release", "try", "again");
  const { activity } = await loop.when((now) => now.activity?.kind === "resting");
  expect(activity).toMatchObject({ until: (seconds + 60) * 1000 });
  expect((await loop.history()).usage.rest).toBeNull();

  loop.script("implementation", 1, returns({ blocked: "Enough." }));
  await loop.cli("assign", "implementer", "claude");
  await loop.gate("Enough.");
  expect(await loop.outcomes()).toEqual(["design ok", "impl failed", "impl rate_limited", "impl ok"]);
});

test("no role runs where Codex's sandbox fails, or with an agent that there is not", async () => {
  const { sandbox, loop } = await startWithCodex({ designer: { agent: "codx" } });
  await loop.start();
  await loop.gate('"designer.agent" in _bus/config.jsonc: "codx" is no agent. Use one of: claude, codex.');
  expect((await loop.cli("assign", "tester", "codex")).stderr).toContain('"tester" is no role');

  const denied = "No permissions to create a new namespace";
  const real = `${ROOT}/node_modules/.bin/codex`;
  const codex = `#!/bin/sh\n[ "$1" = sandbox ] && echo "bwrap: ${denied}" >&2 && exit 1\nexec '${real}' "$@"\n`;
  await sandbox.run("rm", [join(sandbox.bin, "codex")]);
  sandbox.write(join(sandbox.bin, "codex"), codex, 0o755);
  await loop.cli("assign", "designer", "codex");
  await loop.cli("release", "try", "again");
  expect((await loop.gate("Codex's sandbox does not work here")).detail.gate.question).toContain(denied);
  expect((await loop.history()).runs).toEqual([]);
  const { checks } = JSON.parse((await sandbox.pocketdeck("doctor", "--json")).stdout);
  expect(
    checks.filter(({ id }) => id.startsWith("codex")).map(({ id, status }) => `${id} ${status}`),
  ).toEqual(["codex ok", "codex-settings note", "codex-sandbox warning", "codex-app-server note"]);
});
