import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mcpServersFor, readAllowances } from "../../server/agents/codex/headless/allowances.ts";
import { resetTimeIn, resultOf } from "../../server/agents/codex/headless/output.ts";
import { mayWrite, scriptFor } from "../../server/agents/codex/headless/policy.ts";
import { parseStrictResult, strictSchema } from "../../server/agents/codex/headless/strict-schema.ts";
import { parseLoopConfig, withPlayer } from "../../server/loop/config.ts";
import { resultSchema } from "../../server/loop/results.ts";
import { CONFIG_TEMPLATE } from "../../server/loop/templates.ts";
import { measureUsage } from "../../shared/loop/quota.ts";

const POLICY = { cwd: "/app", commands: ["npm test", "a | b"], exactCommands: ["make lint"] };
const scripted = (line: string) => scriptFor(POLICY, line, { OUT: "/app/b d" });

test.for([
  ["npm test -- 'a b' > out.txt 2>&1", "{ npm test -- 'a b'\n} > '/app/out.txt' 2>&1"],
  ["a | b 2>&1 | tee $OUT/시간.txt", "{ a | b\n} 2>&1 | tee '/app/b d/시간.txt'"],
  ["set -o pipefail; make lint 2>&1 | tail -n 5", "set -o pipefail; { make lint\n} 2>&1 | tail -n 5"],
])("%s leaves the sandbox", ([line, script]) => {
  expect(scripted(line)?.script).toBe(script);
});

test.for([
  "npm test; rm x",
  "npm test\nrm x",
  "npm test && rm x",
  "npm testing",
  "npm test $(rm x)",
  'npm test "`rm x`"',
  "npm test > $UNSET/x",
  "npm test > a > b",
  "npm test | tee a b",
  "npm test | sh",
  "make lint deploy",
  "rm x; npm test",
])("%j stays in the sandbox", (line) => {
  expect(scripted(line)).toBeUndefined();
});

test("a file is judged by where it really is", () => {
  const app = realpathSync(mkdtempSync(join(tmpdir(), "pocketdeck-")));
  onTestFinished(() => rmSync(app, { recursive: true }));
  mkdirSync(join(app, "_bus/build"), { recursive: true });
  symlinkSync(join(app, "_bus"), join(app, "link"));
  symlinkSync(join(app, "_bus/missing"), join(app, "dangling"));
  const access = { [app]: "write", [`${app}/_bus`]: "read", [`${app}/_bus/build`]: "write" };
  const paths = ["new/a", "_bus2", "_bus/build/a", "_bus/a", "link/a", "dangling", "../a"];
  expect(paths.filter((path) => mayWrite({ access }, join(app, path)))).toEqual(paths.slice(0, 3));
});

test("allow rules mean the same to Codex, or are refused by name", () => {
  expect(readAllowances(["Bash(make:*)", "Bash(go vet *)", "Bash(ls)", "Read(/x)", "WebSearch"])).toEqual({
    commands: ["make", "go vet"],
    exactCommands: ["ls"],
    searchesWeb: true,
  });
  for (const rule of ["Bash", "Bash(git * main)", "Edit", "WebFetch(domain:example.com)"])
    expect(() => readAllowances([rule])).toThrow(`"${rule}"`);
  const servers = { a: { command: "a" }, b: { url: "http://localhost/b" }, c: { command: "c" } };
  const given = mcpServersFor(servers, ["mcp__a", "mcp__b__read"], []);
  expect(Object.entries(given).map(([name, { enabled_tools }]) => [name, enabled_tools])).toEqual([
    ["a", undefined],
    ["b", ["read"]],
  ]);
});

test("every field of a result's schema is required, and a null in the result is left out", () => {
  let objects = 0;
  JSON.stringify(strictSchema(resultSchema("review_requested")), (_, node) => {
    if (node?.type === "object" && ++objects)
      expect(node).toMatchObject({ required: Object.keys(node.properties), additionalProperties: false });
    return node;
  });
  expect(objects).toBe(4);
  expect(parseStrictResult('{"a": null, "b": {"c": null, "d": false}}')).toStrictEqual({ b: { d: false } });
  expect(parseStrictResult("Done.")).toBeUndefined();
});

test.for([
  ["unexpected status 401 Unauthorized: bad", { needs: "login", rateLimited: false }],
  ["Quota exceeded. Check your plan and billing details.", { needs: "credit" }],
  ["The model `x` does not exist", { needs: "model" }],
  ["exceeded retry limit, last status: 429 Too Many Requests", { rateLimited: true, resetsAt: null }],
  ["stream disconnected", { needs: undefined, rateLimited: false }],
])("the failure %j is understood", ([message, meaning]) => {
  expect(resultOf([JSON.stringify({ type: "turn.failed", error: { message } })])).toMatchObject(meaning);
});

test("a limit's end is read from Codex's words, and rounded up", () => {
  const now = new Date(2027, 0, 1, 8);
  expect(resetTimeIn("Try again at 9:30 AM.", now)).toBe(new Date(2027, 0, 1, 9, 31).getTime());
  expect(resetTimeIn("or try again at Jan 3rd, 2027 12:50 AM.", now)).toBe(
    new Date(2027, 0, 3, 0, 51).getTime(),
  );
  expect(resetTimeIn("Try again later.", now)).toBeNull();
});

test("an agent with no costs has its quota kept in tokens", () => {
  const run = { startedAt: 0, endedAt: 0, costUsd: 0, tokens: 700, outcome: "ok", resetsAt: null };
  const settings = { windowHours: 1, restAtPercent: 70, limitUsd: 5, limitTokens: 1000 };
  expect(measureUsage([run], settings, 1, "tokens")).toMatchObject({
    limitUsd: null,
    restAtTokens: 700,
    rest: { cause: "share" },
  });
  expect(measureUsage([{ ...run, tokens: 699 }], settings, 1, "tokens").rest).toBeNull();
});

test.for(["", "{}", '{"designer": {"model": "claude-opus-5",},}', CONFIG_TEMPLATE])(
  "a role is assigned in any config, whose comments stay (%#)",
  (text) => {
    const changed = withPlayer(text, "design", { agent: "codex", model: null });
    expect(parseLoopConfig(changed).designer).toMatchObject({ agent: "codex", model: null });
    expect(changed.match(/\/\/.*/g)).toEqual(text.match(/\/\/.*/g));
  },
);
