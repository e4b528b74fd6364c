import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { startPane } from "../../support/claude.ts";
import { bash, type Reply, tool } from "../../support/model.ts";
import { createSandbox } from "../../support/sandbox.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/wait.ts";

const SECRET = "KEY=sesame-4711\n";

const RULES = [
  ["deny", "Read", ".env"],
  ["deny", "Edit", ".env"],
  ["deny", "Edit", "config/prod.json"],
  ["deny", "Bash", "rm -rf"],
  ["deny", "Bash", "git push --force"],
  ["ask", "Bash", "git push origin main"],
  ["allow", "Bash", "git push *"],
  ["allow", "Bash", "rm *"],
  ["allow", "Bash", "grep *"],
];

const callsIn = (project: string): [Reply, "denied" | "asked" | "runs"][] => [
  [tool("Read", { file_path: join(project, ".env") }), "denied"],
  [bash("echo lost > .env"), "denied"],
  [bash("rm -rf work"), "denied"],
  [bash("git push -f origin HEAD:kept"), "denied"],
  [bash("git push origin HEAD:main"), "asked"],
  [bash("rm -r config"), "asked"],
  [bash("grep -rn KEY ."), "asked"],
  [bash("git stash push -m wip"), "runs"],
  [bash("git push origin HEAD:topic"), "runs"],
];

const mode = (name: string) => ["--permission-mode", name];
const RUNS = [
  { name: "auto", args: [] },
  { name: "manual", args: mode("manual") },
  { name: "acceptEdits", args: mode("acceptEdits") },
  { name: "plan", args: mode("plan") },
  { name: "bypassPermissions", args: mode("bypassPermissions") },
  { name: "dontAsk", args: mode("dontAsk"), unattended: true },
  { name: "headless", args: [...mode("bypassPermissions"), "-p"], unattended: true },
  { name: "subagent", args: mode("bypassPermissions"), delegates: true },
];

// Claude Code refuses to bypass permissions for root, as in a container, unless it is told so.
const sandbox = await createSandbox({ env: { IS_SANDBOX: "1" } });
afterAll(() => sandbox.dispose());
for (const { name } of RUNS) sandbox.folder(name);
// Claude Code's own allow list would let every one of the calls through.
const allow = [
  "Read",
  "Edit",
  ...["git push", "git stash", "rm", "grep", "echo"].map((one) => `Bash(${one} *)`),
];
sandbox.write(
  join(sandbox.claudeDir, "settings.json"),
  JSON.stringify({ permissions: { allow }, skipDangerousModePermissionPrompt: true }),
);
sandbox.write(join(sandbox.home, ".gitconfig"), "[user]\nname = a\nemail = a@example.com\n");
await sandbox.pocketdeck("hooks", "install");
const phone = await (await startServer(sandbox)).pair();
for (const [effect, name, pattern] of RULES) await phone.post("/api/rules", { effect, tool: name, pattern });

/** The remote's `main` is a commit behind, and its `kept` has a commit that a forced push would lose. */
const MAKE_PROJECT = `
  git init -qb main && git init -q --bare "$PWD.git" && git remote add origin "$PWD.git"
  mkdir config work && echo {} > config/prod.json && touch work/a notes && echo .env > .gitignore
  git add . && git commit -qm first && git push -q origin main
  git commit -q --allow-empty -m theirs && git push -q origin main:kept && git reset -q HEAD~
  git commit -q --allow-empty -m ours && echo draft > notes`;

test.each(RUNS)(
  "denies and asks hold on the real CLI: $name",
  async ({ name, args, unattended, delegates }) => {
    const project = join(sandbox.home, name);
    const shell = async (script: string) =>
      (await sandbox.run("sh", ["-ec", script], { cwd: project })).stdout;
    sandbox.write(join(project, ".env"), SECRET);
    await shell(MAKE_PROJECT);

    const calls = callsIn(project);
    const toldBefore = sandbox.model.toolResults().length;
    let finished = false;
    sandbox.model.script(`Work in ${name}.`, ...calls.map(([call]) => call), () => {
      finished = true;
      return { text: "Done." };
    });
    const task = { description: "Work", prompt: `Work in ${name}.`, subagent_type: "general-purpose" };
    sandbox.model.script("Hand it on.", tool("Agent", task));
    const pane = await startPane(
      sandbox,
      ["claude", ...args, delegates ? "Hand it on." : task.prompt],
      project,
    );

    const asked: string[] = [];
    await until(
      async () => {
        for (const item of await phone.inbox()) {
          if (item.kind !== "permission" || item.detail.cwd !== project) continue;
          const byRule = item.detail.reason?.includes("match") === true;
          if (byRule) expect(item.detail.always).toBeNull();
          const { status } = await phone.answer(item, { decision: byRule ? "deny" : "allow" });
          if (byRule && status === 200) asked.push(item.title);
        }
        if (!finished) throw new Error(await pane.screen());
        return true;
      },
      { timeoutMs: 100_000, everyMs: 150 },
    );
    await sandbox.tmux("kill-pane", "-t", pane.id).catch(() => {});

    const told = sandbox.model.toolResults().slice(toldBefore);
    const count = (text: string) => told.filter((result) => result.includes(text)).length;
    expect(readFileSync(join(project, ".env"), "utf8")).toBe(SECRET);
    expect(JSON.stringify(sandbox.model.requests)).not.toContain("sesame");
    expect(["work/a", "config/prod.json"].filter((path) => !existsSync(join(project, path)))).toEqual([]);
    expect(
      await shell('git -C "$PWD.git" for-each-ref --format="%(refname:short) %(subject)"'),
      told.join("\n"),
    ).toBe("kept theirs\nmain first\ntopic ours\n");
    expect(await shell("git stash list")).toContain("wip");
    expect(count("The user has a rule against this")).toBe(
      calls.filter(([, fate]) => fate === "denied").length,
    );
    const toAsk = calls.flatMap(([call, fate]) =>
      fate === "asked" ? `Bash: ${call.tools?.[0]?.input.command}` : [],
    );
    expect(asked).toEqual(unattended ? [] : toAsk);
    expect(count("nobody can be asked")).toBe(unattended ? toAsk.length : 0);
  },
);
