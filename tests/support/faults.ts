// Ways to break what pocketdeck leans on, each inside one sandbox. Most return their own undoing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ROOT, type Sandbox } from "./sandbox.ts";

export const MEGABYTE = "Some text that fills a line.\n".repeat(36_000);

/** Stops a process that the test started, as Ctrl-Z does. */
export function suspend(sandbox: Sandbox, pid: number): () => void {
  let suspended = process.kill(pid, "SIGSTOP");
  function resume(): void {
    if (suspended) process.kill(pid, "SIGCONT");
    suspended = false;
  }
  sandbox.onDispose(resume);
  return resume;
}

export async function stopTmux(sandbox: Sandbox): Promise<() => void> {
  return suspend(sandbox, Number(await sandbox.tmux("display", "-p", "#{pid}")));
}

// The kernel signals the holder of a lease when another process opens the file.
const HOLD_LEASE = `
import fcntl, os, signal, sys, time
signal.signal(signal.SIGIO, signal.SIG_IGN)
file = os.open(sys.argv[1], os.O_RDWR)
for attempt in range(200):
    try:
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        break
    except BlockingIOError:
        time.sleep(0.02)
else:
    sys.exit("the file stayed open elsewhere")
print("held", flush=True)
sys.stdin.read()
`;

/** Leases are Linux's own. */
export const CAN_BLOCK_FILES = process.platform === "linux";

/** Makes every open of a file wait, as a dead share does. Linux ends it 45 s after the first open. */
export async function blockOnOpen(sandbox: Sandbox, path: string): Promise<() => Promise<void>> {
  const holder = spawn("python3", ["-c", HOLD_LEASE, path], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(holder, "exit");
  async function release(): Promise<void> {
    holder.stdin.destroy();
    await exited;
  }
  sandbox.onDispose(release);
  await Promise.race([once(holder.stdout, "data"), exited]);
  if (holder.exitCode !== null) throw new Error(`No lease could be taken on ${path}.`);
  return release;
}

/** The server or a hook may still be writing. Unlike `rmSync`, this lists the folder again for each retry. */
export function deleteDataFolder(sandbox: Sandbox): Promise<void> {
  return rm(sandbox.dataDir, { recursive: true, maxRetries: 10 });
}

/** A copy of the build that can be replaced. Run it with `startServer({ ...sandbox, cli })`. */
export function installCopy(sandbox: Sandbox) {
  const folder = join(sandbox.root, "installed");
  function install(): void {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    for (const name of ["dist", "deploy", "hooks", "migrations", "package.json"]) {
      cpSync(join(ROOT, name), join(folder, name), { recursive: true });
    }
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  }
  install();
  return {
    cli: join(folder, "dist", "cli.js"),
    /** Puts the first build back, as is needed before the server starts again. */
    restore: install,
    /** As npm does it, in place. The new build shares no script's name, and its server parts throw. */
    installNewerBuild(): void {
      install();
      const dist = join(folder, "dist");
      for (const name of readdirSync(dist).filter((one) => one.endsWith(".js"))) {
        sandbox.write(join(dist, name), 'throw new Error("This part is of another build.");\n');
      }
      const assets = join(dist, "web", "assets");
      for (const name of readdirSync(assets)) renameSync(join(assets, name), join(assets, `newer-${name}`));
      const page = join(dist, "web", "index.html");
      sandbox.write(page, readFileSync(page, "utf8").replaceAll("/assets/", "/assets/newer-"));
      for (const packed of [".br", ".gz"]) rmSync(page + packed, { force: true });
    },
  };
}

/**
 * A wall clock that can be set for the sandbox alone. Start the server with `probe` (see
 * `startProbedServer`). It, the start times that `ps` gives it, and the hook script's `date` then follow.
 */
export function settableClock(sandbox: Sandbox) {
  const file = sandbox.write(join(sandbox.root, "clock-step"), "0");
  const date = `#!/bin/sh\n[ "$1" = +%s ] || exec /bin/date "$@"\necho $(($(/bin/date +%s) + $(cat '${file}')))\n`;
  sandbox.write(join(sandbox.bin, "date"), date, 0o755);
  let aheadS = 0;
  return {
    probe: `${new URL("./clock-probe.mjs", import.meta.url).href}?file=${encodeURIComponent(file)}`,
    now: () => Date.now() + aheadS * 1000,
    step(seconds: number): void {
      aheadS += seconds;
      renameSync(sandbox.write(`${file}.next`, String(aheadS)), file);
    },
  };
}
