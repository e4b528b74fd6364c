import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPane } from "../support/claude.ts";
import { testSandbox } from "../support/deck.ts";
import { CLI, ROOT, type RunResult, type Sandbox } from "../support/sandbox.ts";
import { clientFor, startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { installTunnels } from "../transport/tunnel/edge.ts";

function expectOneLine({ code, stdout, stderr }: RunResult, text: string) {
  expect(stderr).toContain(text);
  expect(stderr).toMatch(/^pocketdeck: .+\n$/);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
}

/** Runs `up` in a tall terminal that stays open after it. */
async function upInTerminal(sandbox: Sandbox, ...flags: string[]) {
  const pane = await startPane(sandbox, [
    "sh",
    "-c",
    'trap : INT; pocketdeck up --port 0 "$@"; echo ended; read _',
    "sh",
    ...flags,
  ]);
  await sandbox.tmux("resize-window", "-t", pane.id, "-x", "160", "-y", "80");
  const interrupt = async () => {
    await pane.press("C-c");
    await pane.sees("ended");
  };
  return { ...pane, interrupt };
}

test("a first run in a terminal asks twice, then shows a QR through the tunnel", async () => {
  const sandbox = await testSandbox();
  await installTunnels(sandbox);
  const first = await upInTerminal(sandbox);
  await first.sees("Install the hooks?");
  await first.press("y");
  await first.sees("Open a tunnel?");
  await first.press("y");
  expect(await first.sees("type the code")).toMatch(/█[\s\S]+https:\/\/localhost:\d+\/pair#/);
  expect(JSON.parse((await sandbox.pocketdeck("hooks", "status", "--json")).stdout).state).toBe("installed");
  await first.interrupt();

  const second = await upInTerminal(sandbox);
  expect(await second.sees("The tunnel is open")).not.toContain("?");
  await second.interrupt();
});

test("No is remembered, Ctrl-C is not, and the QR shows only when it is needed", async () => {
  const sandbox = await testSandbox();
  const cancelled = await upInTerminal(sandbox);
  await cancelled.sees("Install the hooks?");
  await cancelled.interrupt();

  const first = await upInTerminal(sandbox);
  await first.sees("Install the hooks?");
  await first.press("n");
  await first.sees("Open a tunnel?");
  await first.press("n");
  const [, url, code] = /(http:\S+)\/pair#(\S+)/.exec(await first.sees("type the code")) ?? [];
  expect((await clientFor(url).post("/api/pair", { code })).status).toBe(200);
  expect(existsSync(join(sandbox.claudeDir, "settings.json"))).toBe(false);
  await first.interrupt();

  for (const isNew of [true, false]) {
    const again = await upInTerminal(sandbox, "--public-url", "https://deck.test");
    await again.sees("Other devices reach it at https://deck.test");
    await again.interrupt();
    expect(await again.screen()).not.toContain("?");
    expect((await again.screen()).includes("https://deck.test/pair#")).toBe(isNew);
  }
});

test("with no terminal it asks nothing, edits no settings and prints no code", async () => {
  const sandbox = await testSandbox();
  const server = await startServer(sandbox);
  await until(() => server.output().includes("`pocketdeck pair`"));
  await expect.poll(server.output).toContain("`pocketdeck hooks install`");
  expect(server.output()).not.toMatch(/pair#|█|\?/);
  expect(existsSync(join(sandbox.claudeDir, "settings.json"))).toBe(false);

  expectOneLine(await sandbox.pocketdeck("up", "--port", "0"), "already running");
  const elsewhere = { env: { POCKETDECK_HOME: join(sandbox.home, "other") } };
  expectOneLine(await sandbox.run(CLI, ["up", "--port", String(server.port)], elsewhere), "--port");
});

test("it restores and refreshes the hook script, and serves beside broken settings", async () => {
  const sandbox = await testSandbox();
  const script = join(sandbox.dataDir, "pocketdeck-hook.sh");
  const shipped = readFileSync(join(ROOT, "hooks", "pocketdeck-hook.sh"), "utf8");
  await sandbox.pocketdeck("hooks", "install");
  rmSync(sandbox.dataDir, { recursive: true });
  const server = await startServer(sandbox);
  expect(readFileSync(script, "utf8")).toBe(shipped);
  await server.stop();
  expect(server.output()).not.toContain("hooks");

  sandbox.write(script, "# an older one\n");
  sandbox.write(join(sandbox.claudeDir, "settings.json"), "{\n  oops");
  await server.start();
  expect(readFileSync(script, "utf8")).toBe(shipped);
  await expect.poll(server.output).toContain("settings.json, line 2");
});

test("bad flags, a bad config.json and a broken native module are each one line", async () => {
  const sandbox = await testSandbox();
  // Should a refusal fail, the stand-in keeps the run on loopback.
  await installTunnels(sandbox);
  for (const [text, ...flags] of [
    ['65535, not "abc"', "--port", "abc"],
    ['65535, not ""', "--port", ""],
    ["none, quick, named, tailscale or funnel", "--tunnel", "fast"],
    ["Run `pocketdeck tunnel setup`", "--tunnel", " Named "],
    ["with no path", "--public-url", "https://deck.test/app"],
    ["an address of its own", "--tunnel", "quick", "--public-url", "https://deck.test"],
    ["Did you mean --port?", "--prot", "1"],
  ]) {
    expectOneLine(await sandbox.pocketdeck("up", "--port", "0", ...flags), text);
  }
  expectOneLine(
    await sandbox.run("node", ["--no-addons", CLI, "up", "--port", "0"]),
    "npm rebuild better-sqlite3",
  );
  sandbox.write(join(sandbox.dataDir, "config.json"), '{\n  "prot": 1\n}');
  expectOneLine(await sandbox.pocketdeck("up", "--port", "0"), 'config.json, line 2: "prot"');
});

// Programs in these folders are found whatever the PATH.
const inUsualFolder = (name: string) =>
  ["/opt/homebrew/bin", "/usr/local/bin"].some((folder) => existsSync(join(folder, name)));

for (const program of ["tmux", "curl"]) {
  test.skipIf(inUsualFolder(program))(`a missing ${program} is named, with the fix`, async () => {
    const sandbox = await testSandbox();
    const path = sandbox.folder("few-programs");
    if (program !== "tmux") symlinkSync(join(sandbox.bin, "tmux"), join(path, "tmux"));
    const result = await sandbox.run(process.execPath, [CLI, "up", "--port", "0"], { env: { PATH: path } });
    expectOneLine(result, `install ${program}`);
  });
}
