import { join } from "node:path";
import { expect, test } from "vitest";
import { startWithClaude } from "../../support/asking.ts";
import { bash, tool } from "../../support/model.ts";
import { until } from "../../support/wait.ts";

test("what was always allowed is not asked again, and what would be is not offered", async () => {
  const { sandbox, phone, play } = await startWithClaude();
  const { home, project } = sandbox;
  for (const path of ["shared/notes.txt", "a/x", "b/y", "c/z", "app/f.txt"])
    sandbox.write(join(home, path), "x");
  await phone.post("/api/rules", { effect: "ask", tool: "Bash", pattern: "git tag" });
  const twice = (call: ReturnType<typeof bash>) => [call, call];
  const edit = (path: string) => twice(tool("Write", { file_path: path, content: "a" }));
  let finished = false;
  await play(
    ...twice(bash("cp ../shared/notes.txt notes.txt")),
    ...twice(bash("npm test 2>&1 | tee test.log")),
    ...twice(bash("mkdir -p d && touch d/e")),
    ...twice(bash("touch ../c/new")),
    ...edit(join(project, "w.txt")),
    ...edit(join(home, "elsewhere/w.txt")),
    tool("Write", { file_path: join(project, ".git/x"), content: "a" }),
    bash("cp ../a/x ../b/y"),
    bash("echo hi > out.txt"),
    bash("git tag v1"),
    () => {
      finished = true;
      return { text: "Done." };
    },
  );

  const cards = new Map<string, unknown>();
  await until(
    async () => {
      for (const item of await phone.inbox()) {
        if (item.kind !== "permission") continue;
        const { always } = item.detail;
        cards.set(item.id, [
          item.title,
          always && `${always.rules.join(" ")} ${always.scope}`.replaceAll(home, "~"),
        ]);
        await phone.answer(item, { decision: always ? "always" : "allow" });
      }
      return finished;
    },
    { timeoutMs: 100_000, everyMs: 150 },
  );
  const opens = (folder: string) => `in this project, and opens ${folder} to Claude until this session ends`;
  expect([...cards.values()]).toEqual([
    ["Bash: cp ../shared/notes.txt notes.txt", `Bash(cp ../shared/notes.txt notes.txt) ${opens("~/shared")}`],
    ["Bash: npm test 2>&1 | tee test.log", "Bash(npm test *) Bash(tee test.log) in this project"],
    ["Bash: mkdir -p d && touch d/e", "Bash(mkdir -p d) Bash(touch d/e) in this project"],
    ["Bash: touch ../c/new", `Bash(touch ../c/new) ${opens("~/c")}`],
    ["Write: w.txt", "Edit(/~/app/w.txt) in this project"],
    ["Write: w.txt", "Edit(/~/elsewhere/w.txt) in this project"],
    ["Write: x", null],
    ["Bash: cp ../a/x ../b/y", null],
    ["Bash: echo hi > out.txt", null],
    ["Bash: git tag v1", null],
  ]);
});
