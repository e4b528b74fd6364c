#!/usr/bin/env node
// Stands in for launchctl and systemctl, by the name it is called under. It reads the definition that
// was installed, and does as that says, with a bare environment. Its state is in ~/manager.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const file = (name) => join(homedir(), "manager", name);
const words = process.argv.slice(2);
mkdirSync(file(""), { recursive: true });

/** Empty if there is no such file. The supervisor may remove one at any moment. */
function read(name) {
  try {
    return readFileSync(file(name), "utf8");
  } catch {
    return "";
  }
}

function die(status, message) {
  console.error(message);
  process.exit(status);
}

function readPlist(path) {
  const parse = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  const plist = JSON.parse(execFileSync("python3", ["-c", parse, path]));
  const argv = plist.ProgramArguments;
  if (statSync(path).mode & 0o022 || !argv[0].startsWith("/"))
    die(5, "Bootstrap failed: 5: Input/output error");
  writeFileSync(file("login-item"), basename(argv[0]));
  return {
    argv,
    atLogin: plist.RunAtLoad,
    restarts: plist.KeepAlive,
    endsGroup: !plist.AbandonProcessGroup,
    env: { PATH: "/usr/bin:/bin:/usr/sbin:/sbin", XPC_SERVICE_NAME: plist.Label },
  };
}

function readUnit() {
  const unit = readFileSync(join(homedir(), ".config/systemd/user/pocketdeck.service"), "utf8");
  const [, program, quoted] = /^ExecStart=(\S+) (".*")$/m.exec(unit);
  const argument = JSON.parse(quoted).replace(/([%$])(.)/g, (_, mark, next) => (mark === next ? mark : ""));
  const atLogin = /^WantedBy=default.target$/m.test(unit);
  return { argv: [program, argument], atLogin, restarts: /^Restart=always$/m.test(unit) };
}

async function supervise({ argv: [program, ...args], restarts, endsGroup, env }) {
  let child;
  let wanted = true;
  process.on("SIGTERM", () => {
    wanted = false;
    child.kill();
  });
  do {
    child = spawn(program, args, {
      env: { HOME: homedir(), PATH: "/usr/bin:/bin", ...env },
      detached: true,
      cwd: "/",
      stdio: "ignore",
    });
    writeFileSync(file("pid"), String(child.pid));
    await once(child, "exit");
    if (endsGroup) spawnSync("kill", ["-KILL", "--", `-${child.pid}`]);
    rmSync(file("pid"));
    await sleep(300);
  } while (wanted && restarts);
  rmSync(file("supervisor"));
}

async function start(job) {
  if (!job.atLogin) die(1, "it would not start at login");
  const args = [process.argv[1], "supervise", JSON.stringify(job)];
  const supervisor = spawn(process.execPath, args, { detached: true, stdio: "ignore" });
  writeFileSync(file("supervisor"), String(supervisor.pid));
  supervisor.unref();
  while (!read("pid")) await sleep(5);
}

async function stop({ wait }) {
  const supervisor = Number(read("supervisor"));
  if (supervisor) process.kill(supervisor);
  while (wait && read("supervisor")) await sleep(20);
}

const LAUNCHCTL = {
  enable() {},
  print: () =>
    read("supervisor") ? console.log(`\tpid = ${read("pid")}`) : die(113, "Could not find service"),
  bootout: () => (read("supervisor") ? stop({ wait: false }) : die(3, "Boot-out failed: 3: No such process")),
  bootstrap: () =>
    read("supervisor") ? die(5, "Bootstrap failed: 5: Input/output error") : start(readPlist(words[2])),
};

const SYSTEMCTL = {
  "daemon-reload"() {},
  enable: readUnit,
  show: () => console.log(read("pid") || 0),
  disable: () => stop({ wait: true }),
  restart: () => stop({ wait: true }).then(() => start(readUnit())),
};

if (words[0] === "supervise") await supervise(JSON.parse(words[1]));
else if (words[0] === "log-out") await stop({ wait: true });
else if (existsSync(file("refuse"))) die(1, "Failed to connect to bus: No medium found");
else if (basename(process.argv[1]) === "launchctl") await LAUNCHCTL[words[0]]();
else await (words[0] === "--user" ? SYSTEMCTL[words[1]]() : die(1, "Access denied"));
