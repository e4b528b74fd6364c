import { expect, test } from "vitest";
import { type Import, importProblems } from "../../scripts/layers/layers.ts";

const problems = (...imports: string[]) =>
  importProblems(imports.map((one) => one.split(" ") as Import)).join("\n");

test("imports that run down the layers pass", () => {
  const allowed = [
    "server/inbox/push/a.ts server/sessions/b.ts",
    "server/inbox/push/a.ts server/inbox/b.ts",
    "server/server.ts server/agents/claude/a.ts",
    "server/cli/serve.ts server/server.ts",
    "server/agents/claude/a.ts server/agents/agent.ts",
    "web/features/inbox/a.ts shared/inbox/b.ts",
  ];
  expect(problems(...allowed)).toBe("");
});

test.each([
  ["inbox is above sessions", "server/sessions/a/b.ts server/inbox/c.ts"],
  ["features is above ui", "web/ui/a.ts web/features/inbox/b.ts"],
  ["extra has no place", "server/extra/a.ts server/platform/b.ts"],
  ["only the wiring", "server/loop/a.ts server/agents/claude/b.ts"],
  ["only the wiring", "server/agents/other/a.ts server/agents/claude/b.ts"],
  ["an agent knows only", "server/agents/claude/a.ts server/transport/core.ts"],
  ["leads back", "server/repo/a.ts server/repo/git/b.ts", "server/repo/git/c.ts server/repo/d.ts"],
  [
    "leads back",
    "shared/a/x/1.ts shared/b/2.ts",
    "shared/b/3.ts shared/c/4.ts",
    "shared/c/5.ts shared/a/y/6.ts",
  ],
])("%s: %s", (problem, ...imports) => {
  expect(problems(...imports)).toContain(problem);
});
