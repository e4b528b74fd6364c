import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { VERSION } from "../../server/platform/package.ts";
import { keyOptionsFor } from "../../shared/machines/far-command.ts";
import { installCopy } from "../support/faults.ts";
import { letReach, machineCommand, startMachine, type TestMachine } from "../support/machines.ts";
import { createSandbox, ROOT } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { makeKey, type Sshd } from "../support/sshd.ts";
import { until } from "../support/wait.ts";

let [home, box, third]: TestMachine[] = [];
let sshd: Sshd;

const machine = (at: TestMachine, ...args: string[]) => machineCommand(at.sandbox, ...args);
const refusal = async (at: TestMachine, ...args: string[]) => (await machine(at, ...args)).error;

/** Another name for box, as the home reaches it. */
function alias(name: string, changes = {}) {
  home.ssh.addHost(name, { port: sshd.port, key: home.key.path, hostKey: sshd.hostKey, ...changes });
  return name;
}

beforeAll(async () => {
  [home, box, third] = await Promise.all([0, 1, 2].map(async () => startMachine(await createSandbox())));
  sshd = await box.sshd();
  await letReach(home, box, "box");
  await letReach(box, home, "home");
  await letReach(third, box, "box");
  await letReach(box, third, "third");
});

afterEach(async () => {
  writeFileSync(sshd.loginScript, "");
  for (const one of [home, box, third]) {
    const listing = await machine(one, "ls");
    for (const { name } of [listing.home ?? [], listing.machines].flat()) await machine(one, "remove", name);
  }
});

afterAll(async () => {
  for (const one of [home, box, third]) await one?.sandbox.dispose();
});

test("what ssh refuses is named with its fix, and no host key is taken on trust", async () => {
  const [other, locked] = await Promise.all([
    makeKey(home.sandbox, "other"),
    makeKey(home.sandbox, "locked", "open sesame"),
  ]);
  sshd.authorize(locked.publicKey);
  const cases = [
    [alias("unknown", { hostKey: undefined }), "ssh_host_unknown", "`ssh unknown`"],
    [alias("changed", { hostKey: other.publicKey }), "ssh_host_changed", "`ssh changed`"],
    [alias("locked", { key: locked.path, more: ["LogLevel QUIET"] }), "ssh_key_locked", "ssh-add"],
    [alias("refused", { key: other.path }), "ssh_refused", "`ssh-copy-id refused`"],
    [alias("unreached", { more: ["ProxyCommand false"] }), "ssh_failed", "`ssh unreached`"],
  ];
  const known = readFileSync(home.ssh.knownHosts, "utf8");
  for (const [host, code, fix] of cases)
    expect(await refusal(home, "add", host)).toEqual({ code, message: expect.stringContaining(fix) });
  expect(readFileSync(home.ssh.knownHosts, "utf8")).toBe(known);

  const option = await home.sandbox.pocketdeck("machine", "add", "--", "-oProxyCommand=false");
  expect(option).toMatchObject({ code: 1, stderr: expect.stringContaining("must not start with a dash") });
  expect((await machine(home, "ls")).machines).toEqual([]);
});

test("a missing pocketdeck, a stopped server and another version are each named", async () => {
  const command = join(box.sandbox.bin, "pocketdeck");
  // The far command also looks in the usual folders, where a developer has a real one.
  if (
    !["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"].some((bin) => existsSync(join(bin, "pocketdeck")))
  ) {
    renameSync(command, `${command}.away`);
    const missing = await refusal(home, "add", "box");
    renameSync(`${command}.away`, command);
    expect(missing).toEqual({ code: "machine_not_installed", message: expect.stringContaining("~/.zshenv") });
  }

  await box.server.stop();
  const stopped = await refusal(home, "add", "box");
  const { cli } = installCopy(box.sandbox);
  const built = join(dirname(cli), "up.js");
  writeFileSync(built, readFileSync(built, "utf8").replaceAll(`"${VERSION}"`, '"99.0.0"'));
  const newer = await startServer({ ...box.sandbox, cli });
  const errors = [await refusal(home, "add", "box"), await refusal(box, "join", "home")];
  await newer.stop();
  await box.server.start();
  expect(stopped).toEqual({ code: "machine_stopped", message: expect.stringContaining("pocketdeck up") });
  expect(errors).toEqual([
    { code: "machine_version", message: expect.stringContaining(`${VERSION} here, 99.0.0 there`) },
    { code: "machine_version", message: expect.stringContaining(`99.0.0 here, ${VERSION} there`) },
  ]);
});

test("it works through a jump host, an agent and a talkative login, and forwards nothing that the config asks for", async () => {
  const socket = join(home.sandbox.root, "agent.sock");
  const agent = spawn("ssh-agent", ["-D", "-a", socket], { env: home.sandbox.env, stdio: "ignore" });
  onTestFinished(() => void agent.kill());
  const key = await makeKey(home.sandbox, "in-agent");
  await until(
    async () => !(await home.sandbox.run("ssh-add", [key.path], { env: { SSH_AUTH_SOCK: socket } })).code,
  );
  rmSync(key.path);
  sshd.authorize(key.publicKey);

  const seen = join(box.sandbox.root, "seen");
  const forwarded = join(box.sandbox.root, "forwarded.sock");
  writeFileSync(
    sshd.loginScript,
    `env >${seen}; echo '{"ok":1} 안녕'; echo oops >&2; seq 20000; printf 'no end'
    (while echo 'from the background'; do sleep 0.01; done) &`,
  );
  const more = [
    "ProxyJump box",
    `IdentityAgent ${socket}`,
    "ForwardAgent yes",
    `RemoteForward ${forwarded} ${socket}`,
    "RequestTTY force",
    "RemoteCommand tmux attach",
  ];
  const added = await machine(
    home,
    "add",
    alias("behind", { key: `${key.path}.pub`, more }),
    "--name",
    " Lab ",
  );
  expect(added).toMatchObject({ machine: { name: "lab", state: "up" } });
  expect(readFileSync(seen, "utf8")).toContain("SSH_CONNECTION=");
  expect(readFileSync(seen, "utf8")).not.toMatch(/SSH_AUTH_SOCK|SSH_TTY/);
  expect(readdirSync(box.sandbox.root)).not.toContain("forwarded.sock");
});

test("a link to itself, a second one, a ring and a chain are refused, and leave nothing", async () => {
  await letReach(home, home, "me");
  for (const verb of ["add", "join"]) expect((await refusal(home, verb, "me")).code).toBe("machine_is_self");
  await machine(home, "add", "box");
  const codes = {
    again: await refusal(home, "add", "box"),
    otherName: await refusal(home, "add", alias("box-too")),
    secondLink: await refusal(box, "join", "home"),
    ring: await refusal(box, "add", "home"),
    ringByJoin: await refusal(home, "join", "box"),
    chain: await refusal(box, "add", "third"),
    chainByJoin: await refusal(third, "join", "box"),
    secondHome: await refusal(third, "add", "box"),
  };
  expect(Object.values(codes).map(({ code }) => code)).toEqual([
    ...Array(2).fill("machine_twice"),
    ...Array(6).fill("machine_ring"),
  ]);
  expect((await machine(home, "ls")).machines).toMatchObject([{ name: "box", state: "up" }]);
  expect(await machine(third, "ls")).toMatchObject({ home: null, machines: [] });
});

test("a key that is held to accept-machine can be that one machine, and not the home", async () => {
  const key = await makeKey(home.sandbox, "held");
  sshd.authorize(`${keyOptionsFor("laptop")} ${key.publicKey}`);
  expect(readFileSync(join(ROOT, "docs", "machines.md"), "utf8")).toContain(keyOptionsFor("laptop"));
  const held = alias("held", { key: key.path });
  expect((await refusal(home, "add", held)).code).toBe("machine_wrong_key");
  expect((await refusal(home, "join", held, "--name", "desktop")).code).toBe("machine_wrong_key");
  expect(await machine(home, "join", held)).toMatchObject({ name: "laptop", restricted: true });

  third.ssh.addHost(held, { port: sshd.port, key: key.path, hostKey: sshd.hostKey });
  expect((await refusal(third, "join", held)).code).toBe("machine_name_taken");

  const { stdout } = await third.sandbox.pocketdeck("machine", "join", "box", "--name", "loose");
  expect(stdout).toContain(keyOptionsFor("loose"));
  await until(async () => (await machine(box, "ls")).machines.every(({ state }) => state === "up"));
  const { checks } = JSON.parse((await box.sandbox.pocketdeck("doctor", "--json")).stdout);
  const links = checks.filter(({ id }) => id === "link");
  expect(links).toMatchObject([
    { status: "ok" },
    { status: "warning", fix: expect.stringContaining("restrict,") },
  ]);
  expect(JSON.stringify(links)).not.toMatch(/laptop|loose/);
});

test("uninstall ends the links, and the end that could not be told says so", async () => {
  await machine(home, "add", "box");
  await box.server.stop();
  const { changes, left } = JSON.parse((await box.sandbox.pocketdeck("uninstall", "--yes", "--json")).stdout);
  await box.server.start();
  expect(changes[0]).toMatch(/^End the link to /);
  expect(left[0]).toContain("could not be told");
  expect((await machine(box, "ls")).home).toBeNull();
  await until(async () => (await machine(home, "ls")).machines[0].problem.code === "machine_forgotten", {
    everyMs: 300,
  });
  expect((await home.sandbox.pocketdeck("machine", "ls")).stdout).toMatch(
    /box +down for .*\n\nbox: The other end no longer/,
  );
  expect(await machine(home, "remove", "box")).toMatchObject({ told: false });
  expect((await machine(home, "add", "box")).machine.state).toBe("up");
});
