// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import which from "which";
import { coverage } from "../../../server/inbox/rules/allows.ts";
import { readShell } from "../../../server/inbox/rules/syntax/shell.ts";
import { withLookups } from "../../../server/platform/file-lookups.ts";
import { projectWithLinks, rulesOf } from "./project.ts";

const SEED = 7420;
const { root, app } = projectWithLinks();
const RULES = await rulesOf(["allow Bash good *", "allow Bash git status"]);
const effectOf = (command: string) =>
  withLookups(app, () =>
    coverage(RULES, { tool: "Bash", type: "command", command }, { session: app, current: app }).gap
      ? "ask"
      : "allow",
  );

const JOINS = [
  ...[";", "&&", "||", "|", "|&", "&", "\n", "\r\n", " # x\n", " \\\n;"].map((joint) => `A${joint}B`),
  ...["$(B)", "`B`", '"$(B)"', "<(B)", ">(B)", "=(B)", "${x:-$(B)}", "$(($(B)))", "$[$(B)]", "${ B; }"].map(
    (word) => `A ${word}`,
  ),
  ...["> $(B)", "<<< $(B)", "<<E\n$(B)\nE\n", "<<'E'\nx\nE\nB", "'\\';B", '"\\\\";B', "*(e:B:)"].map(
    (tail) => `A ${tail}`,
  ),
  ...["B;A", "B|A", "(A;B)", "{ A;B;}", "x=$(B) A", "if A;then B;fi", "while A;do B;done", "good() { B;};A"],
  ...["env B", "sudo B", "xargs B", "eval 'B'", "sh -c 'B'", "command B", "time B"].map(
    (line) => `A;${line}`,
  ),
];

test("no command joined to an allowed one gets allowed with it", async () => {
  const allowed = fc.constantFrom("git status", "good", "good 'a;b' -x", "git status | good", "good 2>&1");
  const joins = fc.array(fc.tuple(fc.constantFrom(...JOINS), allowed, fc.constantFrom("", " ", "\t")), {
    minLength: 1,
    maxLength: 3,
  });
  const other = fc.constantFrom("bad", "bad good", "git push", "./good", "git status x", "goods");
  const property = fc.asyncProperty(joins, other, async (layers, innermost) => {
    let line = innermost;
    for (const [template, command, gap] of layers) {
      expect(await effectOf(command)).toBe("allow");
      line = template.replace(/[AB]/g, (slot) => gap + (slot === "A" ? command : line) + gap);
    }
    expect(await effectOf(line), line).toBe("ask");
  });
  await fc.assert(property, { seed: SEED, numRuns: 2000 });
});

const SHELLS = ["bash", "zsh"].flatMap((name) => which.sync(name, { nothrow: true }) ?? []);

test.each(SHELLS)("whatever is allowed, %s runs just the words that were read", async (shell) => {
  const bin = join(root, "bin");
  const log = join(root, "log");
  mkdirSync(bin, { recursive: true });
  for (const name of ["good", "bad"]) {
    writeFileSync(join(bin, name), `#!/bin/sh\nIFS='\x01'; printf '%s\\0' "${name} $# $*" >> "$LOG"`, {
      mode: 0o755,
    });
  }
  const piece = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.constantFrom(
        " ",
        " ",
        "bad",
        ";good ",
        "|good ",
        "&&good ",
        "\ngood ",
        "'",
        '"',
        "'x;'",
        '"\\""',
        '"\\b"',
        " 2>&1",
        " >/dev/null",
      ),
    },
    { weight: 2, arbitrary: fc.constantFrom(..."\\;&|<>()$`{}[]*?!#~=^%,:-@\n\t12한") },
  );
  const lines = fc.sample(fc.array(piece, { minLength: 2, maxLength: 9 }), { seed: SEED, numRuns: 4000 });
  const allowed: string[] = [];
  for (const line of new Set(lines.map((pieces) => `good ${pieces.join("")}`)))
    if ((await effectOf(line)) === "allow" && !line.includes("||")) allowed.push(line);
  expect(allowed.length).toBeGreaterThan(250);
  const before = readdirSync(app);
  for (const line of allowed) {
    writeFileSync(log, "");
    spawnSync(shell, ["-f", "-c", line].slice(shell.endsWith("zsh") ? 0 : 1), {
      cwd: app,
      env: { PATH: bin, LOG: log, HOME: root },
      stdio: "ignore",
    });
    const read = readShell(line).commands.map(
      ([name, ...args]) => `${name} ${args.length} ${args.join("\x01")}`,
    );
    expect(readFileSync(log, "utf8").split("\0").slice(0, -1).sort(), line).toEqual(read.sort());
  }
  expect(readdirSync(app)).toEqual(before);
});
