import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Sandbox } from "../support/sandbox.ts";

/** Has each Node that starts from now on run `code` first. */
function preload(sandbox: Sandbox, code: string) {
  sandbox.env.NODE_OPTIONS = `--import=${pathToFileURL(sandbox.write(join(sandbox.root, "machine.mjs"), code))}`;
}

/** From now on, the machine says that it has just booted. */
export function pretendReboot(sandbox: Sandbox) {
  preload(
    sandbox,
    `import os from "node:os"; import { syncBuiltinESMExports } from "node:module";
     os.uptime = () => (Date.now() - ${Date.now()}) / 1000; syncBuiltinESMExports();`,
  );
}

/** Gives a way to move a process's wall clock on by an hour while its timers stand still, as sleep does. */
export function allowSleep(sandbox: Sandbox) {
  preload(
    sandbox,
    `const now = Date.now; let slept = 0; Date.now = () => now() + slept;
     process.on("SIGUSR2", () => { slept += 3_600_000; });`,
  );
  return (pid: number) => process.kill(pid, "SIGUSR2");
}
