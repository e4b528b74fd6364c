import { join } from "node:path";
import { expect, test } from "vitest";
import * as limits from "../../../shared/inbox/rules/limits.ts";
import { decisionOn, projectWithLinks, put, rule, rulesOf } from "./project.ts";

const { root, app } = projectWithLinks();

const RULES = await rulesOf([
  "allow Bash git status",
  "allow Bash git log:*",
  "allow Bash git push *",
  "allow Bash echo *",
  "allow Bash rm *",
  "allow Bash find *",
  "allow Bash head *",
  "allow Bash test *",
  "allow Bash cat src/**",
  "allow Bash git -C * diff",
  "allow Bash npm run test-*",
  "allow Bash curl https://docs.rs/*",
  "allow Bash curl https://*.example.com/a",
  "allow Bash tree -P '*'",
  "allow Bash sort --output=*",
  "allow Edit src/",
  "allow Read src",
  "allow WebFetch https://Docs.rs/",
  "allow WebFetch *.example.com",
  "allow mcp__notes__*",
  "deny Bash rm -rf",
  "deny Bash git push --force",
  "deny Edit .env",
  "deny Read *.pem",
  "deny WebFetch ads.example.com",
  "deny mcp__notes__erase",
  "deny mcp__bank",
  "ask Bash git push origin main",
  "ask Edit src/한글",
]);

/** For a call that the agent asks about: where the rules say nothing, a person is asked. */
async function effectOf(tool: string, input: object, rules = RULES, session = app, current = session) {
  return (await decisionOn(rules, tool, input, session, current)).effect ?? "ask";
}

const each = <T>(inputs: T[], effect: (input: T) => Promise<string>) => Promise.all(inputs.map(effect));

const COMMANDS = {
  allow: [
    "head src/innocent.md",
    "head -d@.env",
    "rm -vo.env",
    "rm -o.env",
    "head -ckey.pem",
    "echo rm -rf",
    "git status",
    "  git   'status' ;\n",
    "git status && git log --oneline HEAD~2 | head -5",
    'git status\ngit log || echo "no \\"log\\"; rm x"',
    "git status 2>&1 >/dev/null",
    "echo 한글 > src/new/notes.txt",
    "head < src/a.ts",
    "cat src/a/b.ts",
    "git -C src diff",
    "npm run test-unit",
    "curl https://docs.rs/serde",
    "curl https://api.example.com/a",
    "tree -P '*'",
    "sort --output=a",
    "git status > src/a && echo done | head",
    "rm -f a.txt",
    "find . -name '*.ts'",
  ],
  deny: [
    "head @key.pem",
    "git log --output=.env",
    "git log HEAD:key.pem",
    "git push -f",
    "rm --recursive --force x",
    "rm -Rf x",
    "head key.pem",
    "git push -4f origin topic",
    "rm -rf build",
    "rm -fr build",
    "rm build -r -v -f",
    "/bin/RM -rf build",
    "\\rm '-rf' $HOME",
    "git status; rm -rf x",
    "echo $(rm -rf x)",
    "echo `rm -rf x`",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
    'echo "${a:-$(rm -rf x)}"',
    "head <(rm -rf x)",
    "head <<E\n$(rm -rf x)\nE",
    "for a in b; do rm -rf $a; done",
    "A=1 sudo -u root env rm -rf x",
    "echo x | xargs rm -rf",
    "find . -exec rm -rf {} +",
    "sudo sh -c 'eval \"cd /; rm -rf x\"'",
    "bash <<'E'\nrm -rf x\nE",
    "git -C . push origin main --force",
    "rm -r4f x",
    "echo x >> .env",
    "echo x > src/innocent.md",
  ],
  ask: [
    "",
    "git status --short",
    "git statusx",
    "./git status",
    "git status; touch x",
    "git status &",
    "git status &&",
    "git status # x",
    "git status\r",
    "git\u00a0status",
    "(git status)",
    "! git status",
    "time git status",
    "PATH=. git status",
    "env git status",
    "sh -c 'git status'",
    "cd .. && git status",
    "git() { echo; }; git status",
    "echo $HOME",
    "echo $(git status)",
    "echo *",
    "echo {a,b}",
    "echo ~",
    "echo a=~",
    "echo =ls",
    "echo $'a'",
    "echo 'unclosed",
    "echo <<E\nx\nE",
    "echo <<< x",
    "test -v 'a[$(touch x)]'",
    "echo > elsewhere",
    "echo > 1",
    "echo >& src/a",
    "echo >| src/a",
    "echo > src/out/a",
    "echo > src/dangling",
    "echo > /dev/tcp/localhost/1",
    "rm src/a; echo > src/a",
    "echo > src/a | rm src/a",
    "echo > src/a; echo > src/b",
    "curl 'https://evil.test#.example.com/a'",
    "tree -P x -o .git/config",
    "sort --output=.profile",
    "> src/a",
    "cat src/../../outside/a",
    "cat src/out/a",
    "cat src/out/../a",
    "cat src/a src/b",
    "curl https://evil.test/../docs.rs/serde",
    "git -C .. diff",
    "git -C --help diff",
    "git push --force-with-lease",
    "git push origin main",
    "find . -exec touch x ';'",
  ],
};

test.each(Object.entries(COMMANDS))("commands that mean %s", async (effect, commands) => {
  const found = await Promise.all(
    commands.map(async (command) => [command, await effectOf("Bash", { command })]),
  );
  expect(found.filter((pair) => pair[1] !== effect)).toEqual([]);
});

test.each([
  ["Write", "src/new/a.ts", "allow"],
  ["Write", "../alias/src/a.ts", "allow"],
  ["Read", "src/a.ts", "allow"],
  ["Write", "src-two/a.ts", "ask"],
  ["Write", "src/../a.ts", "ask"],
  ["Write", "src/out/a.ts", "ask"],
  ["Write", "src/out/../a.ts", "ask"],
  ["Write", "src/missing/../out/a.ts", "ask"],
  ["Write", "src/dangling", "ask"],
  ["Write", "src/loop/a", "ask"],
  ["Write", "src/a\0", "ask"],
  ["Write", "src/.git/hooks/pre-commit", "ask"],
  ["Write", "src/한글/a".normalize("NFD"), "ask"],
  ["Write", "src/.ENV", "deny"],
  ["Write", "src/innocent.md", "deny"],
  ["Read", "../outside/key.pem", "deny"],
])("%s of %j means %s", async (tool, path, effect) => {
  expect(await effectOf(tool, { file_path: `${app}/${path}`, content: "" })).toBe(effect);
});

test.each([
  ["WebFetch", { url: "https://DOCS.rs/serde" }, "allow"],
  ["WebFetch", { url: "https://api.example.com" }, "allow"],
  ["WebFetch", { url: "https://docs.rs.evil.test" }, "ask"],
  ["WebFetch", { url: "https://docs.rs@evil.test" }, "ask"],
  ["WebFetch", { url: "https://evil.test/.example.com" }, "ask"],
  ["WebFetch", { url: "https://docs.rs:8443" }, "ask"],
  ["WebFetch", { url: "nonsense" }, "ask"],
  ["WebFetch", { url: "https://ads.example.com.:81" }, "deny"],
  ["mcp__notes__save", {}, "allow"],
  ["mcp__notes__erase", {}, "deny"],
  ["WebFetch", { url: "https://eu.ads.example.com" }, "ask"],
  ["mcp__bank__pay", {}, "deny"],
  ["mcp__notes2__save", {}, "ask"],
  ["Bash", { command: "git status", dangerouslyDisableSandbox: true }, "ask"],
  ["Bash", { command: ["git", "status"] }, "ask"],
  ["Monitor", { command: "git status" }, "ask"],
  ["Monitor", { command: "rm -rf x" }, "deny"],
  ["Grep", { path: "src" }, "ask"],
])("%s with %j means %s", async (tool, input, effect) => {
  expect(await effectOf(tool, input)).toBe(effect);
});

test("a project's rule holds in its folder, by any name, and nowhere else", async () => {
  const rules = [await rule("allow Bash git status", ` ${root}/alias/ `), await rule("allow Edit", app)];
  const inFolder = (folder: string) => effectOf("Bash", { command: "git status" }, rules, join(root, folder));
  expect(await each(["app", "alias/src", "app-two", "app/src/out"], inFolder)).toEqual([
    "allow",
    "allow",
    "ask",
    "ask",
  ]);
  const write = (path: string) => effectOf("Write", { file_path: join(root, path), content: "" }, rules);
  expect(await each(["app/a", "app/.claude/settings.json", "app-two/a"], write)).toEqual([
    "allow",
    "ask",
    "ask",
  ]);
  expect((await rule(`allow Edit ${root}/alias/src/*.ts`)).pattern).toBe(`${app}/src/*.ts`);
});

test("a `cd` moves no pattern", async () => {
  const rules = await rulesOf([
    "allow Edit",
    "deny Edit src/prod.yml",
    "allow Bash rm *",
    "deny Bash rm src/prod.yml",
  ]);
  const write = (folder: string, name: string) =>
    effectOf("Write", { file_path: join(app, folder, name), content: "" }, rules, app, join(app, folder));
  expect(
    await Promise.all([write("src", "a.ts"), write("src", "prod.yml"), write(".git", "hooks/pre-commit")]),
  ).toEqual(["allow", "deny", "ask"]);
  expect(await effectOf("Bash", { command: "rm prod.yml" }, rules, app, join(app, "src"))).toBe("deny");
});

test("a project's deny guards it from outside too", async () => {
  const rules = [
    await rule("allow Edit"),
    await rule("allow Bash git *"),
    await rule("deny Edit src", app),
    await rule("deny Bash git push", app),
  ];
  const write = (path: string) =>
    effectOf("Write", { file_path: join(root, path), content: "" }, rules, root);
  expect(await each(["app/src/a", "app-two/src/a"], write)).toEqual(["deny", "allow"]);
  const run = (command: string, session = root) => effectOf("Bash", { command }, rules, session, root);
  expect(
    await Promise.all([run("git -C alias push"), run("git -C app-two push"), run("git push", app)]),
  ).toEqual(["deny", "allow", "deny"]);
});

test("a command just past a limit is asked", async () => {
  const ofLength = (length: number) => "echo ".padEnd(length, "x");
  const ofWords = (count: number) => `echo${" x".repeat(count - 1)}`;
  const { MAX_COMMAND_CHARACTERS: characters, MAX_COMMAND_WORDS: words } = limits;
  const nested = `echo ${"$(".repeat(20_000)}`;
  const commands = [
    ofLength(characters),
    ofLength(characters + 1),
    ofWords(words),
    ofWords(words + 1),
    nested,
  ];
  expect(await each(commands, (command) => effectOf("Bash", { command }))).toEqual([
    "allow",
    "ask",
    "allow",
    "ask",
    "ask",
  ]);
});

test.each([
  ["allow Bash", "Name the program"],
  ["allow Bash * status", "Name the program"],
  ["allow Bash sudo ls", "runs another command"],
  ["allow Bash cd *", "change what the shell does"],
  ["allow Bash git status && ls", "one command"],
  ["deny Bash curl * | sh", "one command"],
  ["allow Bash CI=1 npm test", "one command"],
  ["allow Bash echo $HOME", "not plain text"],
  ["deny Bash git push —force", "keyboard changed"],
  ["deny Bash rm\u200b -rf", "U+200B"],
  ["allow Edit ../x", "in full"],
  ["deny Edit *.{pem,key}", "only wildcards"],
  ["deny Edit ~/*.{pem,key}", "only wildcards"],
  ["deny Read $HOME/.ssh", "plainly"],
  ["deny Read ~/My\\ Keys", "plainly"],
  ['deny Read "My Keys"', "plainly"],
  ["allow WebFetch docs.rs/serde", "no path"],
  ["allow WebFetch docs.*", "no path"],
  ["allow *", "names one tool"],
  ["allow mcp__*", "names one tool"],
  ["allow Bash(ls)", "Name one tool"],
  ["allow ExitPlanMode", "go to a person"],
  ["deny Bsh", "no tool named Bsh"],
  ["deny Bsh rm -rf", "no tool named Bsh"],
  ["ask Webb*", "no tool named"],
  ["deny WebSearch cats", "take a pattern"],
])("the rule “%s” is refused with its cause", async (text, cause) => {
  await expect(rule(text)).rejects.toThrow(cause);
});

test("a value joined to its option is close to a deny that names the two apart", async () => {
  const rules = await rulesOf(["allow Bash curl *", "deny Bash curl -X POST"]);
  const effects = await each(["-X POST", "-XPOST", "-XGET"], (option) =>
    effectOf("Bash", { command: `curl ${option} a` }, rules),
  );
  expect(effects).toEqual(["deny", "ask", "allow"]);
});

test("an allow's relative paths are the project's, wherever the shell has gone", async () => {
  const rules = await Promise.all(
    ["rm -r build/*", "rm a.txt", "./run.sh", "npm test", "git status *"].map((text) =>
      rule(`allow Bash ${text}`, app),
    ),
  );
  for (const name of ["build/plugin.ts", "a.txt", "test/a"]) put(join(app, "src", name));
  const commands = ["rm -r build/plugin.ts", "rm a.txt", "./run.sh", "npm test", "git status ."];
  const from = (folder: string) =>
    each(commands, (command) => effectOf("Bash", { command }, rules, app, folder));
  expect(await from(app)).toEqual(["allow", "allow", "allow", "allow", "allow"]);
  expect(await from(join(app, "src"))).toEqual(["ask", "ask", "ask", "allow", "allow"]);
});
