import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DESIGN, RECOUNT, REPORT, returns } from "../support/loop.ts";
import { bash, together, tool } from "../support/model.ts";
import { ROOT } from "../support/sandbox.ts";
import { startLoopDeck } from "./setup.ts";

test("each role gets its own model, tools and commands, and what is refused is in the log", async () => {
  const { sandbox, phone, loop, pushed } = await startLoopDeck({
    test: { command: "sh check.sh '{destination}' {buildDir}", destination: "name=iPhone 16 (beta)" },
  });
  const { repo } = loop;
  // The user's own rules must not widen a role's.
  sandbox.write(join(sandbox.claudeDir, "settings.json"), '{"permissions": {"allow": ["Bash", "Edit"]}}');
  await sandbox.pocketdeck("hooks", "install");
  // A person's rules do narrow them.
  await phone.post("/api/rules", { effect: "deny", tool: "Edit", pattern: ".env" });
  loop.write("check.sh", 'echo "$1" > "$2/destination"; env > "$POCKETDECK_BUILD_DIR/env"');
  const write = (path: string) => tool("Write", { file_path: join(repo, path), content: "by a role" });
  const forbidden = {
    design: ["touch by-designer", "git add check.sh", "git commit --allow-empty -m x"],
    impl: [
      "git push origin work",
      "git merge main",
      "pocketdeck loop release 1",
      "echo {} > _bus/state.json",
    ],
  };
  loop.script(
    "design",
    1,
    together(bash("git log --oneline"), ...forbidden.design.map((line) => bash(line)), write("code.txt")),
    returns(DESIGN),
  );
  loop.script(
    "implementation",
    1,
    together(
      ...forbidden.impl.map((line) => bash(line)),
      ...["_bus/prompts/new.md", ".git/hooks/pre-commit", ".env", "cache.txt"].map(write),
      bash("sh check.sh 'name=iPhone 16 (beta)' _bus/build"),
      bash("git add cache.txt && git commit -m 'Add a cache'"),
    ),
    returns(REPORT),
  );
  await loop.start();
  await loop.done();

  const { runs, rounds } = await loop.history();
  expect(runs.map(({ role, model, outcome }) => [role, model, outcome])).toEqual([
    ["design", "claude-opus-5", "ok"],
    ["impl", "claude-opus-4-8", "ok"],
    ["design", "claude-opus-5", "ok"],
    ["design", "claude-opus-5", "ok"],
  ]);
  expect(loop.requests("design")[0].model).toBe("claude-opus-5");
  expect(loop.requests("implementation")[0].model).toBe("claude-opus-4-8");
  expect(JSON.stringify(loop.requests("implementation")[0].system)).toContain("You are the implementer");
  for (const run of runs) expect(Math.min(run.inputTokens, run.outputTokens, run.costUsd)).toBeGreaterThan(0);
  expect(sandbox.model.toolResults().join()).toMatch(/[0-9a-f]{7} Begin/);

  const log = (await loop.cli("log")).stdout;
  for (const line of [...forbidden.design, ...forbidden.impl])
    expect(log).toContain(`Refused: Bash: ${line}`);
  for (const name of ["code.txt", "new.md", "pre-commit"]) expect(log).toContain(`Refused: Write: ${name}`);
  expect((await loop.cli("log", runs[1].id)).stdout).toMatch(/^refused .*git push/m);
  for (const path of ["by-designer", "code.txt", "_bus/prompts/new.md", ".git/hooks/pre-commit", ".env"])
    expect(existsSync(join(repo, path)), path).toBe(false);

  expect(rounds[0].commits.map(({ subject }) => subject)).toEqual(["Add a cache"]);
  expect(loop.read("_bus/build/destination")).toBe("name=iPhone 16 (beta)\n");
  expect(loop.read("_bus/build/env")).toContain("POCKETDECK_IGNORE=1");
  expect(await phone.sessions()).toEqual([]);
  await expect.poll(pushed).toEqual(["001-speed-up-the-list was accepted in round 1."]);
});

test("the recount is shown the raw data, and can reach nothing of the implementer's words", async () => {
  const { sandbox, loop } = await startLoopDeck();
  const report = join(loop.repo, "_bus/tickets/001-speed-up-the-list/round-1/report.md");
  loop.write("times.txt", "80\n4711\n");
  loop.script("implementation", 1, bash(`git commit -am '${REPORT.conclusion}'`), returns(REPORT));
  loop.script(
    "recount",
    1,
    together(
      bash("sort -n 1-times.txt"),
      tool("Read", { file_path: report }),
      tool("Grep", { pattern: "cache", path: loop.repo, output_mode: "content" }),
      bash(`cat ${report}`),
      bash(`grep -r cache ${loop.repo} ${sandbox.dataDir}/logs`),
      bash(`git -C ${loop.repo} log`),
      bash(`cd ${loop.repo} && git log`),
    ),
    returns(RECOUNT),
  );
  await loop.start();
  await loop.done();

  const recount = JSON.stringify(loop.requests("recount"));
  const review = JSON.stringify(loop.requests("review"));
  expect(recount).toContain("80\\n4711");
  for (const words of [REPORT.conclusion, REPORT.report, "80 ms"]) {
    expect(recount).not.toContain(words);
    expect(review).toContain(words);
  }
});

test("the API key is removed unless it is kept, and a role has only its own MCP servers", async () => {
  const { sandbox, loop } = await startLoopDeck();
  // An MCP server inherits the role's environment as it is.
  const server = (name: string) => ({
    probe: {
      command: "sh",
      args: [
        "-c",
        `env > "$0"; exec node "$1"`,
        join(sandbox.root, name),
        `${ROOT}/tests/support/mcp-server.mjs`,
      ],
    },
  });
  const environment = async (name: string) => (await sandbox.run("cat", [join(sandbox.root, name)])).stdout;
  const offered = (request) => request.tools.filter(({ name }) => name.startsWith("mcp__probe__")).length;
  loop.script("implementation", 1, returns({ blocked: "No simulator is installed." }));
  loop.configure({ designer: { mcpServers: server("removed"), allow: ["mcp__probe__*"] } });
  await loop.start();
  await loop.gate("No simulator is installed.");
  expect(await environment("removed")).toContain("POCKETDECK_TURN=");
  expect(await environment("removed")).not.toContain("ANTHROPIC_API_KEY");
  expect(offered(loop.requests("design")[0])).toBeGreaterThan(0);
  expect(offered(loop.requests("implementation")[0])).toBe(0);

  loop.configure({ keepApiKey: true, implementer: { mcpServers: server("kept") } });
  await loop.cli("release", "try", "again");
  await expect.poll(() => environment("kept")).toContain("ANTHROPIC_API_KEY=");
});
