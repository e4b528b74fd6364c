import { spawn } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { findTool } from "../../scripts/test-tools.mjs";
import { shellWord } from "../../server/platform/shell-word.ts";
import { sparePort } from "./port.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

const SSH = findTool("ssh") as string;

export async function makeKey(sandbox: Sandbox, name: string, passphrase = "") {
  const path = join(sandbox.root, name);
  const args = ["-q", "-t", "ed25519", "-N", passphrase, "-C", name, "-f", path];
  const { code, stderr } = await sandbox.run(join(dirname(SSH), "ssh-keygen"), args);
  if (code) throw new Error(stderr);
  return { path, publicKey: readFileSync(`${path}.pub`, "utf8").trim() };
}

/** The real sshd on loopback, whose logins land in the sandbox. It reads nothing of this machine's own. */
export async function startSshd(sandbox: Sandbox) {
  const file = (name: string) => join(sandbox.root, "sshd", name);
  const hostKey = await makeKey(sandbox, "host-key");
  const authorizedKeys = sandbox.write(file("authorized_keys"), "");
  const loginScript = sandbox.write(file("login.sh"), "");
  const { username } = userInfo();
  // The account's shell starts every command. With this HOME it finds no start file of the real user's.
  const env = { ...sandbox.env, ZDOTDIR: sandbox.home, BASH_ENV: "/dev/null" };
  // What the far command runs first, whichever shell the account has, in place of that shell's start file.
  sandbox.write(
    join(sandbox.root, "sshd", "bin", "sh"),
    `#!/bin/sh\n. ${shellWord(loginScript)}\nexec /bin/sh "$@"\n`,
    0o755,
  );
  env.PATH = `${file("bin")}:${sandbox.env.PATH}`;
  const settings = [
    `HostKey ${hostKey.path}`,
    `AuthorizedKeysFile ${authorizedKeys}`,
    `AllowUsers ${username}`,
    "PidFile none",
    "StrictModes no",
    "UsePAM no",
    "PermitUserRC no",
    "PasswordAuthentication no",
    "KbdInteractiveAuthentication no",
    `SetEnv ${Object.entries(env)
      .map(([name, value]) => JSON.stringify(`${name}=${value}`))
      .join(" ")}`,
  ];
  const config = sandbox.write(file("config"), `${settings.join("\n")}\n`);
  // As root, Debian's sshd needs this empty folder, which only its service makes.
  if (process.getuid?.() === 0 && process.platform === "linux")
    mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });

  const port = await sparePort();
  const args = ["-D", "-e", "-f", config, "-o", `ListenAddress=127.0.0.1:${port}`];
  const child = spawn(findTool("sshd") as string, args, { env: {}, stdio: ["ignore", "ignore", "pipe"] });
  sandbox.onDispose(() => child.kill());
  let log = "";
  child.stderr.on("data", (data) => {
    log += data;
  });
  await until(() => log.includes("Server listening") || child.exitCode !== null, { everyMs: 10 });
  if (child.exitCode !== null) throw new Error(`sshd did not start:\n${log}`);
  return {
    port,
    hostKey: hostKey.publicKey,
    authorizedKeys,
    /** Is run, as a shell's start file would be, before the command of `add` or `join`. */
    loginScript,
    log: () => log,
    authorize: (line: string) => appendFileSync(authorizedKeys, `${line}\n`),
  };
}

export type Sshd = Awaited<ReturnType<typeof startSshd>>;

/** Gives the sandbox an `ssh` that is the real one, with a config and known hosts of the sandbox's own. */
export function giveSsh(sandbox: Sandbox) {
  // ssh finds ~/.ssh by the account, not by HOME.
  const config = sandbox.write(join(sandbox.home, ".ssh", "config"), "");
  const knownHosts = sandbox.write(join(sandbox.home, ".ssh", "known_hosts"), "");
  sandbox.write(
    join(sandbox.bin, "ssh"),
    `#!/bin/sh\nexec ${shellWord(SSH)} -F ${shellWord(config)} "$@"\n`,
    0o755,
  );
  return {
    knownHosts,
    /** `more` comes first, so it wins. With no `hostKey`, the host is unknown. */
    addHost(alias: string, to: { port: number; key: string; hostKey?: string; more?: string[] }) {
      const lines = [
        `Host ${alias}`,
        ...(to.more ?? []),
        "HostName 127.0.0.1",
        `Port ${to.port}`,
        `HostKeyAlias ${alias}`,
        `IdentityFile ${to.key}`,
        "IdentitiesOnly yes",
        `UserKnownHostsFile "${knownHosts}"`,
        "GlobalKnownHostsFile /dev/null",
      ];
      appendFileSync(config, `${lines.join("\n  ")}\n`);
      if (to.hostKey) appendFileSync(knownHosts, `${alias} ${to.hostKey}\n`);
    },
  };
}
