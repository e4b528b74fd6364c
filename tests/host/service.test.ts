import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { MAX_LOG_BYTES, OLD_LOGS_KEPT } from "../../shared/host/limits.ts";
import { testSandbox } from "../support/deck.ts";
import { ROOT, type Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { until } from "../support/wait.ts";
import { installManager } from "./manager.ts";

const AWKWARD = `a b's "집" & <%h> $HOME \\`;
const serves = (url: string) => until(async () => (await fetch(`${url}/api/health`)).ok);

/** The package at a path with spaces, with a SQLite module of its own. */
function copyPackage(sandbox: Sandbox) {
  const folder = sandbox.folder("my apps/pocketdeck");
  for (const name of ["package.json", "dist", "deploy", "hooks", "migrations"]) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  const binary = "better-sqlite3/build/Release/better_sqlite3.node";
  const modules = realpathSync(join(ROOT, "node_modules"));
  for (const name of ["better-sqlite3/package.json", "better-sqlite3/lib", binary]) {
    cpSync(join(modules, name), join(folder, "node_modules", name), { recursive: true });
  }
  for (const name of ["node-pty", "bindings"])
    symlinkSync(join(modules, name), join(folder, "node_modules", name));
  return { folder, cli: join(folder, "dist", "cli.js"), binary: join(folder, "node_modules", binary) };
}

// On a Mac the real launchctl is on the PATH, and would be preferred to a stand-in systemctl.
test.for(process.platform === "darwin" ? ["launchctl"] : ["launchctl", "systemctl"])(
  "under %s it starts, restarts after a crash, and leaves its sessions running",
  async (program: "launchctl" | "systemctl") => {
    const sandbox = await testSandbox({ homeName: AWKWARD });
    const manager = await installManager(sandbox, program);
    expect((await manager.status()).state).toBe("missing");
    expect(await sandbox.pocketdeck("service", "install")).toMatchObject({ code: 0, stderr: "" });
    const { pid, path, state } = await manager.status();
    expect(state).toBe("running");
    expect((await fetch(`${manager.url}/api/health`)).status).toBe(200);
    const script = readFileSync(join(sandbox.dataDir, "service", "pocketdeck"), "utf8");
    expect(script).not.toContain(sandbox.env.ANTHROPIC_API_KEY);
    expect(readFileSync(path, "utf8")).toMatch(
      /^KillMode=process$|<key>AbandonProcessGroup<\/key>\s*<true\/>/m,
    );

    // The service starts this tmux server itself.
    expect((await sandbox.pocketdeck("new", "--json", sandbox.project, "--", "sleep", "600")).stderr).toBe(
      "",
    );
    const panes = () => sandbox.tmux("list-panes", "-a", "-F", "#{pane_pid}");
    const before = await panes();
    process.kill(pid, "SIGKILL");
    await until(async () => ![pid, null].includes((await manager.status()).pid));
    await serves(manager.url);
    const second = (await manager.status()).pid;
    expect((await sandbox.pocketdeck("service", "install")).stdout).toContain("is running");
    expect((await manager.status()).pid).not.toBe(second);

    const logs = JSON.parse((await sandbox.pocketdeck("service", "logs", "--json")).stdout);
    expect(logs.service.filter((line) => line.includes("is serving at"))).toHaveLength(3);
    const elsewhere = { env: { POCKETDECK_HOME: join(sandbox.home, "other") } };
    expect((await sandbox.run("pocketdeck", ["service", "status"], elsewhere)).stdout).toContain(
      "another data folder",
    );

    expect((await sandbox.pocketdeck("service", "uninstall")).stdout).toContain("Removed");
    await expect(fetch(manager.url)).rejects.toThrow();
    expect(existsSync(path)).toBe(false);
    expect(await panes()).toBe(before);
    expect((await sandbox.pocketdeck("service", "uninstall")).stdout).toContain("There was no service");
  },
);

test.runIf(which.sync("systemd-analyze", { nothrow: true }))("systemd accepts the unit", async () => {
  const sandbox = await testSandbox({ homeName: AWKWARD });
  const manager = await installManager(sandbox, "systemctl");
  await sandbox.pocketdeck("service", "install");
  const unit = readFileSync((await manager.status()).path, "utf8");
  const verify = (text: string) =>
    sandbox.run("systemd-analyze", [
      "verify",
      sandbox.write(join(sandbox.root, "units", "pocketdeck.service"), text),
    ]);
  expect(await verify(unit)).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await verify(unit.replace("KillMode=process", "KillMode=some"))).stderr).toContain("some");
});

test("it survives a Node upgrade that moves Node and breaks the SQLite binary", async () => {
  const sandbox = await testSandbox();
  const manager = await installManager(sandbox);
  const { folder, cli, binary } = copyPackage(sandbox);
  const [oldNode, newNode] = [sandbox.folder("nvm/v20/bin"), sandbox.folder("nvm/v22/bin")];
  symlinkSync(process.execPath, join(oldNode, "node"));
  await sandbox.run("node", [cli, "service", "install"], { env: { PATH: `${oldNode}:${sandbox.env.PATH}` } });
  await serves(manager.url);

  rmSync(oldNode, { recursive: true });
  sandbox.write(join(sandbox.home, ".profile"), `PATH='${newNode}':$PATH\n`);
  sandbox.write(join(newNode, "node"), `#!/bin/sh\necho new Node\nexec '${process.execPath}' "$@"\n`, 0o755);
  renameSync(binary, `${binary}.good`);
  sandbox.write(binary, "for another Node");
  sandbox.write(
    join(newNode, "npm"),
    `#!/bin/sh\necho "npm $* in $PWD"\nmv '${binary}.good' '${binary}'\n`,
    0o755,
  );

  const byHand = await sandbox.run("node", [cli, "up"]);
  expect(byHand.stderr).toContain(`Run \`npm rebuild better-sqlite3 --ignore-scripts=false\` in ${folder}.`);
  process.kill((await manager.status()).pid, "SIGKILL");
  await until(() => !existsSync(`${binary}.good`));
  await serves(manager.url);
  const { stdout } = await sandbox.pocketdeck("service", "logs");
  expect(stdout).toContain("new Node");
  expect(stdout).toContain(`npm rebuild better-sqlite3 --ignore-scripts=false in ${folder}`);
});

test("a refusal leaves nothing behind, and a server started by hand is taken over from", async () => {
  const sandbox = await testSandbox();
  const manager = await installManager(sandbox);
  const refuse = sandbox.write(join(sandbox.home, "manager", "refuse"), "");
  expect(await sandbox.pocketdeck("service", "install")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No medium found"),
  });
  expect((await manager.status()).state).toBe("missing");
  rmSync(refuse);

  const server = await startServer(sandbox);
  expect((await sandbox.pocketdeck("service", "install")).stdout).toContain("takes over");
  await server.stop();
  await serves(manager.url);
  expect((await sandbox.pocketdeck("service", "logs", "-n", "x")).stderr).toContain("--lines takes a number");
});

test("a service from the first release is recognised, and installing again names it pocketdeck", async () => {
  const sandbox = await testSandbox();
  const manager = await installManager(sandbox);
  await sandbox.pocketdeck("service", "install");
  const { path } = await manager.status();
  await sandbox.run("launchctl", ["log-out"]);
  const [script, former] = ["service/pocketdeck", "pocketdeck-service.sh"].map((name) =>
    join(sandbox.dataDir, name),
  );
  renameSync(script, former);
  const formerArguments = `<string>/bin/sh</string>\n    <string>${former}</string>`;
  sandbox.write(path, readFileSync(path, "utf8").replace(`<string>${script}</string>`, formerArguments));
  await sandbox.run("launchctl", ["bootstrap", "gui", path]);
  await serves(manager.url);
  expect([manager.loginItem(), await manager.status()]).toMatchObject([
    "sh",
    { state: "running", outdated: true },
  ]);

  await sandbox.pocketdeck("service", "install");
  expect([manager.loginItem(), await manager.status()]).toMatchObject([
    "pocketdeck",
    { state: "running", outdated: false },
  ]);
  expect(existsSync(former)).toBe(false);
});

test("the doctor sees sign-in and protected folders as the service does", async () => {
  const sandbox = await testSandbox();
  const manager = await installManager(sandbox);
  const spelled = `${sandbox.home}//.claude/`;
  await sandbox.run("pocketdeck", ["service", "install"], { env: { CLAUDE_CONFIG_DIR: spelled } });
  expect(readFileSync(join(sandbox.dataDir, "service", "pocketdeck"), "utf8")).toContain(
    `'CLAUDE_CONFIG_DIR=${spelled}'`,
  );
  const doctor = async () => {
    const { checks } = JSON.parse((await sandbox.pocketdeck("doctor", "--json")).stdout);
    return Object.fromEntries(checks.map(({ id, status, summary }) => [id, `${status}: ${summary}`]));
  };
  await sandbox.pocketdeck("new", sandbox.folder("Documents/app"), "--", "sleep", "600");
  manager.answerPrivacyDialog("Desktop", "deny");
  // The terminal has a key, and the service has none.
  expect(await doctor()).toMatchObject({
    "sign-in": expect.stringMatching(/^warning: Claude Code is not signed in/),
    folders: expect.stringMatching(/^failed: A privacy dialog waits for an answer about Documents\./),
  });

  manager.answerPrivacyDialog("Documents", "allow");
  manager.signIn();
  expect(await doctor()).toMatchObject({
    "sign-in": expect.stringMatching(/^ok/),
    folders: expect.stringMatching(/^note: macOS keeps the service out of Desktop\./),
  });

  manager.answerPrivacyDialog("Desktop", "allow");
  const refusing = sandbox.write(
    join(sandbox.root, "refusing", "ls"),
    "#!/bin/sh\necho 'Operation not permitted' >&2\n",
    0o755,
  );
  await sandbox.tmux("set-environment", "-g", "PATH", `${dirname(refusing)}:${sandbox.env.PATH}`);
  expect((await doctor()).folders).toMatch(/^failed: macOS keeps tmux out of Documents and Desktop/);
});

test("full logs are rotated, and the oldest is dropped", async () => {
  const sandbox = await testSandbox();
  await installManager(sandbox);
  const log = (name: string) => join(sandbox.dataDir, "logs", name);
  mkdirSync(log(""));
  for (const name of ["server.log", "service.log"]) sandbox.write(log(name), "x".repeat(MAX_LOG_BYTES));
  for (let age = 1; age <= OLD_LOGS_KEPT; age++) sandbox.write(log(`server.log.${age}`), `was ${age}`);
  await sandbox.pocketdeck("service", "install");

  for (const name of ["server.log", "service.log"]) {
    await expect.poll(() => readFileSync(log(name), "utf8")).toMatch(/^[^x].*serving/s);
    expect(statSync(log(`${name}.1`)).size).toBe(MAX_LOG_BYTES);
  }
  expect(readFileSync(log(`server.log.${OLD_LOGS_KEPT}`), "utf8")).toBe(`was ${OLD_LOGS_KEPT - 1}`);
  expect(existsSync(log(`server.log.${OLD_LOGS_KEPT + 1}`))).toBe(false);
});
