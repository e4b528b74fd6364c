import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../../shared/errors.ts";
import { MAX_LOG_BYTES } from "../../../shared/host/limits.ts";
import { pathSetting } from "../../platform/home.ts";
import { fillTemplate, packagePath } from "../../platform/package.ts";
import { findProgram } from "../../platform/programs.ts";
import { launchd } from "./launchd.ts";
import type { Manager } from "./manager.ts";
import { systemd } from "./systemd.ts";

export interface ServiceStatus {
  manager: Manager["name"] | null;
  /** `other-folder`: a user has one service, and theirs serves another data folder. */
  state: "missing" | "other-folder" | "stopped" | "running";
  pid: number | null;
  path: string | null;
}

// A service starts with next to no environment. It is given these, and never a key or a token.
const PLAIN_VARIABLES = ["PATH", "LANG", "LC_ALL", "SHELL", "POCKETDECK_PUSH_HOSTS"];
const PATH_VARIABLES = ["CLAUDE_CONFIG_DIR", "POCKETDECK_TMUX_SOCKET", "TMUX_TMPDIR", "NODE_EXTRA_CA_CERTS"];

const SCRIPT_NAME = "pocketdeck-service.sh";

export const serviceScript = (home: string): string => join(home, SCRIPT_NAME);

export function findManager(): Manager | undefined {
  const launchctl = findProgram("launchctl");
  if (launchctl) return launchd(launchctl);
  const systemctl = findProgram("systemctl");
  return systemctl ? systemd(systemctl) : undefined;
}

function scriptText(home: string): string {
  const variables = [
    ["POCKETDECK_HOME", home],
    ...PLAIN_VARIABLES.map((name) => [name, process.env[name]]),
    ...PATH_VARIABLES.map((name) => [name, pathSetting(name)]),
  ];
  const values = {
    cli: packagePath("dist", "cli.js"),
    nodeFolder: dirname(findProgram("node") ?? process.execPath),
    environment: variables.filter(([, value]) => value).map((pair) => pair.join("=")),
    maxLogBytes: String(MAX_LOG_BYTES),
  };
  return fillTemplate("service.sh", values, (word) => `'${word.replaceAll("'", "'\\''")}'`);
}

export async function serviceStatus(home: string): Promise<ServiceStatus> {
  const manager = findManager();
  const absent = { manager: manager?.name ?? null, path: manager?.path ?? null, pid: null };
  if (!manager || !existsSync(manager.path)) return { ...absent, state: "missing" };
  const scriptLine = manager
    .definition(serviceScript(home))
    .split("\n")
    .find((line) => line.includes(SCRIPT_NAME));
  if (!readFileSync(manager.path, "utf8").includes(scriptLine ?? ""))
    return { ...absent, state: "other-folder" };
  const pid = await manager.pid();
  return { ...absent, pid, state: pid ? "running" : "stopped" };
}

/** Installs the service and starts it. Where it runs already, that is a restart. */
export async function installService(home: string): Promise<void> {
  const manager = findManager();
  if (!manager) throw new AppError("no_service_manager");
  const isNew = !existsSync(manager.path);
  writeFileAtomic.sync(serviceScript(home), scriptText(home), { mode: 0o700 });
  mkdirSync(dirname(manager.path), { recursive: true });
  // launchd refuses a file that others may write.
  writeFileAtomic.sync(manager.path, manager.definition(serviceScript(home)), { mode: 0o644 });
  await manager.load().catch((error: unknown) => {
    if (isNew) for (const path of [manager.path, serviceScript(home)]) rmSync(path);
    throw error;
  });
}

/** Says whether there was one. */
export async function uninstallService(home: string): Promise<boolean> {
  const manager = findManager();
  if (!manager || !existsSync(manager.path)) return false;
  await manager.unload();
  for (const path of [manager.path, serviceScript(home)]) rmSync(path, { force: true });
  return true;
}
