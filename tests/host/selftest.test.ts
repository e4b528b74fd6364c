import { readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listProcesses } from "../../server/platform/processes.ts";
import { testSandbox } from "../support/deck.ts";

/** `homes` is a file that names the self-test's scratch home. */
async function expectNothingLeft(homes: string) {
  const scratch = join(readFileSync(homes, "utf8").trim(), "..");
  expect(scratch).toContain("pocketdeck-selftest-");
  expect(() => readdirSync(scratch)).toThrow("ENOENT");
  expect([...(await listProcesses()).values()].filter(({ command }) => command.includes(scratch))).toEqual(
    [],
  );
}

// A pass with Claude Code is in the install test, from the installed package.
const BROKEN_PARTS = [
  { step: "programs", program: "claude", script: "echo 'Bad CPU type' >&2; exit 1", says: "Bad CPU type" },
  { step: "hooks", program: "curl", script: '[ "$1" = --version ]', says: "did not reach the server" },
  {
    step: "session",
    program: "tmux",
    script: 'case "$*" in *new-session*) echo "fork failed" >&2; exit 1; esac; exec "$real" "$@"',
    says: "fork failed",
  },
];

test("the self-test passes with Codex, and leaves none of its daemons behind", async () => {
  const sandbox = await testSandbox({ codex: true });
  const homes = join(sandbox.root, "homes");
  const real = realpathSync(join(sandbox.bin, "codex"));
  rmSync(join(sandbox.bin, "codex"));
  sandbox.write(
    join(sandbox.bin, "codex"),
    `#!/bin/sh\necho "$HOME" >'${homes}'\nexec '${real}' "$@"\n`,
    0o755,
  );
  expect((await sandbox.pocketdeck("selftest", "--agent", "codx")).stderr).toContain("one of: claude, codex");

  const { code, stdout } = await sandbox.pocketdeck("selftest", "--agent", "Codex", "--json");
  const { steps } = JSON.parse(stdout);
  expect(steps.filter(({ agent, status }) => agent !== "codex" || status !== "ok")).toEqual([]);
  expect([code, steps.at(-1).id]).toEqual([0, "restart"]);
  await expectNothingLeft(homes);
});

test.for(BROKEN_PARTS)(
  "with a broken $program, the self-test fails at $step and leaves nothing behind",
  async ({ step, program, script, says }) => {
    const sandbox = await testSandbox();
    const real = program === "tmux" ? realpathSync(join(sandbox.bin, program)) : "";
    const homes = join(sandbox.root, "homes");
    rmSync(join(sandbox.bin, program), { force: true });
    const start = `#!/bin/sh\nreal='${real}'\necho "$HOME" >'${homes}'\n`;
    sandbox.write(join(sandbox.bin, program), `${start}${script}\n`, 0o755);
    const files = () => readdirSync(sandbox.home, { recursive: true });
    const before = files();

    const { code, stdout } = await sandbox.pocketdeck("selftest", "--json");
    const { ok, steps } = JSON.parse(stdout);
    expect({ code, ok }).toEqual({ code: 1, ok: false });
    expect(steps.map(({ status }) => status).join(" ")).toMatch(/^(ok )*failed( skipped)+$/);
    expect(steps.find(({ status }) => status === "failed")).toMatchObject({
      id: step,
      detail: expect.stringContaining(says),
    });

    await expectNothingLeft(homes);
    expect(files()).toEqual(before);
  },
);
