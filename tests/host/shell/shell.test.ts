import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { startDeck, testSandbox } from "../../support/deck.ts";
import type { Sandbox } from "../../support/sandbox.ts";
import { openTerminal } from "../../support/terminal.ts";
import { until } from "../../support/wait.ts";

/** Notes how it was started, where the real CLI would not tell. */
const RECORDER = `#!/usr/bin/env node
const seen = { args: process.argv.slice(2), cwd: process.cwd(), env: process.env, umask: process.umask() };
require("fs").writeFileSync(process.env.HOME + "/seen.json", JSON.stringify(seen));
console.log("last words");
process.exitCode = 7;
`;

const START_FILES = { zsh: ".zshrc", bash: ".bashrc", fish: ".config/fish/config.fish" };

async function openShell(sandbox: Sandbox, shell: string, options = {}) {
  const terminal = openTerminal(sandbox, [which.sync(shell), "-i"], options);
  let count = 0;
  /** Types a command, and gives its exit status. */
  async function run(command: string): Promise<number> {
    const mark = `status-${++count}=`;
    terminal.type(`${command}; printf '%s=%s.\\n' status-${count} ${shell === "fish" ? "$status" : "$?"}\r`);
    return Number((await until(() => new RegExp(`${mark}(\\d+)\\.`).exec(terminal.screen())))[1]);
  }
  await run("true");
  return { ...terminal, run };
}

test.each(Object.keys(START_FILES))("in %s, claude starts in tmux as it would without", async (shell) => {
  const sandbox = await testSandbox({ homeName: "it's 내 집" });
  rmSync(join(sandbox.bin, "claude"));
  sandbox.write(join(sandbox.bin, "claude"), RECORDER, 0o755);
  const alias = shell === "fish" ? "" : "alias claude='claude --verbose'\n";
  const own = Buffer.from(`# caf\xe9\n${alias}umask 027`, "latin1");
  const startFile = sandbox.write(join(sandbox.home, START_FILES[shell]), own);
  await sandbox.run("tmux", ["-S", sandbox.tmuxSocket, "new-session", "-d"], { env: { OF_TMUX: "1" } });
  expect((await sandbox.pocketdeck("shell", "install")).stdout).toMatch(
    new RegExp(`^${shell}: .*starts in tmux.\n$`),
  );
  expect(JSON.parse((await sandbox.pocketdeck("shell", "install", "--json")).stdout).changed).toBe(false);

  const cwd = sandbox.folder("a b #{pid};");
  const env = { AWS_PROFILE: "it's\n$(id) \\ 한", LARGE: "x".repeat(40_000) };
  const terminal = await openShell(sandbox, shell, { cwd, env });
  async function start(command: string) {
    const status = await terminal.run(command);
    const path = join(sandbox.home, "seen.json");
    const seen = JSON.parse(readFileSync(path, "utf8"));
    rmSync(path);
    return { status, ...seen };
  }

  const words = `';' '' "it's" '$(id) #{pid}' '둘 셋' -- -p`;
  const [wrapped, plain] = [await start(`claude ${words}`), await start(`command claude ${words}`)];
  expect(wrapped.env.TMUX).toContain(sandbox.tmuxSocket);
  const comparable = ({ env: { TMUX, TMUX_PANE, TERM, SHLVL, _, ...env }, args, ...rest }) => ({
    ...rest,
    env,
    args: args.filter((word: string) => word !== "--verbose"),
  });
  expect(comparable(wrapped)).toEqual(comparable(plain));
  expect(wrapped).toMatchObject({ status: 7, cwd, env, umask: 0o27 });
  expect(terminal.screen().match(/last words\n.*status-\d=7/g)).toHaveLength(2);
  expect(readdirSync(join(sandbox.dataDir, "shell"))).toHaveLength(1);

  const asides = ["claude -p hi", "claude mcp list", "claude --version", "echo hi | claude", "claude | cat"];
  for (const command of [...asides, "TERM=unknown-to-tmux claude"])
    expect((await start(command)).env.TMUX, command).toBeUndefined();
  expect((await start("TMUX=mine claude")).env.TMUX).toBe("mine");

  await sandbox.pocketdeck("shell", "uninstall");
  expect(readFileSync(startFile)).toEqual(own);
  expect((await start("claude")).env.TMUX).toBeUndefined();
});

test("uninstall removes the files that install made, and status tells of an alias in the way", async () => {
  const sandbox = await testSandbox();
  const target = sandbox.write(join(sandbox.home, "dotfiles/zshrc"), "alias claude=/opt/claude\r\n");
  symlinkSync(target, join(sandbox.home, ".zshrc"));
  expect((await sandbox.pocketdeck("shell", "install", "csh")).stderr).toContain("is not zsh, bash or fish");
  expect((await sandbox.pocketdeck("shell", "status")).stdout).toContain("zsh: Not installed");
  expect((await sandbox.pocketdeck("shell", "install", "zsh", " Bash")).stdout).toMatch(
    /zsh: .* of your own.*\nbash: .*starts in tmux/,
  );
  expect(await sandbox.run("sh", [join(sandbox.home, ".profile")])).toMatchObject({ code: 0, stderr: "" });
  expect((await sandbox.run("bash", ["-lic", "type claude; exit"])).stdout).toContain("_pocketdeck");

  rmSync(sandbox.dataDir, { recursive: true });
  await sandbox.pocketdeck("shell", "uninstall");
  expect(readFileSync(target, "utf8")).toBe("alias claude=/opt/claude\r\n");
  expect([".bashrc", ".profile"].filter((name) => existsSync(join(sandbox.home, name)))).toEqual([]);
});

test("the real CLI has its keys, mouse and clipboard, and can be answered", async () => {
  const { sandbox, model, phone } = await startDeck();
  sandbox.write(join(sandbox.home, ".tmux.conf"), "bind -n C-a kill-pane\nset -g remain-on-exit on\n");
  await sandbox.pocketdeck("shell", "install", "zsh");
  const terminal = await openShell(sandbox, "zsh");
  const lines = Array.from({ length: 80 }, (_, at) => `- row${at}.`);
  model.script("second", { text: lines.join("\n") });
  terminal.type("claude\r");
  expect(await terminal.sees(" mode on")).not.toMatch(/claude-\d|tmux/);

  // The terminal is asked for modified keys, and this is its Shift+Enter.
  expect(terminal.output()).toContain("\x1b[>4;");
  terminal.type("first\x1b[27;2;13~second");
  await terminal.sees("second");
  terminal.type("\x01\x02\r");
  expect(await terminal.sees("row79.")).not.toContain("row5.");
  expect(JSON.stringify(model.requests.findLast(({ tools }) => tools?.length).messages)).toContain(
    "first\\nsecond",
  );

  const row =
    terminal
      .screen()
      .split("\n")
      .findIndex((line) => line.includes("row70.")) + 1;
  terminal.type(`\x1b[<0;1;${row}M\x1b[<32;10;${row}M\x1b[<32;30;${row + 1}M\x1b[<0;30;${row + 1}m`);
  const copied = await until(
    () =>
      terminal
        .output()
        .split("\x1b]52;")[1]
        ?.match(/;([\w+/=]+)/)?.[1],
  );
  expect(atob(copied)).toContain("row7");
  await until(() => terminal.screen().includes("row5.") || void terminal.type("\x1b[<64;10;10M"));

  terminal.type("\x1a");
  await terminal.sees("suspended");
  terminal.type("fg\r");
  await terminal.sees(" mode on");

  const { id } = await phone.session({ state: "idle" });
  await phone.post(`/api/sessions/${id}/prompt`, { id: "one", text: "From the phone" });
  await until(() => JSON.stringify(model.requests).includes("From the phone"));
  await phone.session({ state: "idle" });
  terminal.type("/exit");
  await terminal.sees("/exit");
  terminal.type("\r");
  await terminal.sees("claude --resume");
  await phone.session({ id, state: "ended", pane: null });
});
