import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../../shared/errors.ts";
import { MAX_LOG_BYTES } from "../../../shared/host/limits.ts";
import { pathSetting } from "../../platform/home.ts";
import { fillTemplate, packagePath } from "../../platform/package.ts";
import { findProgram } from "../../platform/programs.ts";
import { shellWord } from "../../platform/shell-word.ts";
import { launchd } from "./launchd.ts";
import type { Manager } from "./manager.ts";
import { systemd } from "./systemd.ts";

export interface ServiceStatus {
  manager: Manager["name"] | null;
  /** `other-folder`: a user has one service, and theirs serves another data folder. */
  state: "missing" | "other-folder" | "stopped" | "running";
  pid: number | null;
  path: string | null;
  /** It works, and was installed under the start script's former name. Login Items then calls it "sh". */
  outdated: boolean;
}

// A service starts with next to no environment. It is given these, and never a key or a token.
const PLAIN_VARIABLES = ["PATH", "LANG", "LC_ALL", "SHELL", "POCKETDECK_PUSH_HOSTS"];
const PATH_VARIABLES = ["POCKETDECK_TMUX_SOCKET", "TMUX_TMPDIR", "NODE_EXTRA_CA_CERTS"];

const SCRIPT = "service/pocketdeck";
const FORMER_SCRIPT = "pocketdeck-service.sh";

export const serviceScript = (home: string): string => join(home, SCRIPT);

function removeScripts(home: string, ...scripts: string[]): void {
  for (const script of scripts) rmSync(join(home, script), { force: true });
}

export function findManager(): Manager | undefined {
  const launchctl = findProgram("launchctl");
  if (launchctl) return launchd(launchctl);
  const systemctl = findProgram("systemctl");
  return systemctl ? systemd(systemctl) : undefined;
}

function scriptText(home: string, agentVariables: NodeJS.ProcessEnv): string {
  const variables = [
    ["POCKETDECK_HOME", home],
    ...PLAIN_VARIABLES.map((name) => [name, process.env[name]]),
    ...PATH_VARIABLES.map((name) => [name, pathSetting(name)]),
    ...Object.entries(agentVariables),
  ];
  const values = {
    cli: packagePath("dist", "cli.js"),
    nodeFolder: dirname(findProgram("node") ?? process.execPath),
    environment: variables.filter(([, value]) => value).map((pair) => pair.join("=")),
    maxLogBytes: String(MAX_LOG_BYTES),
  };
  return fillTemplate("service.sh", values, shellWord);
}

export async function serviceStatus(home: string): Promise<ServiceStatus> {
  const manager = findManager();
  const absent = { manager: manager?.name ?? null, path: manager?.path ?? null, pid: null, outdated: false };
  if (!manager || !existsSync(manager.path)) return { ...absent, state: "missing" };
  const installed = readFileSync(manager.path, "utf8");
  const script = [SCRIPT, FORMER_SCRIPT].find((name) => {
    const lines = manager.definition(join(home, name)).split("\n");
    return lines.some((line) => line.includes(name) && installed.includes(line));
  });
  if (!script) return { ...absent, state: "other-folder" };
  const pid = await manager.pid();
  return { ...absent, pid, outdated: script === FORMER_SCRIPT, state: pid ? "running" : "stopped" };
}

/** Installs the service and starts it. Where it runs already, that is a restart. */
export async function installService(home: string, agentVariables: NodeJS.ProcessEnv): Promise<void> {
  const manager = findManager();
  if (!manager) throw new AppError("no_service_manager");
  const isNew = !existsSync(manager.path);
  for (const path of [serviceScript(home), manager.path]) mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(serviceScript(home), scriptText(home, agentVariables), { mode: 0o700 });
  // launchd refuses a file that others may write.
  writeFileAtomic.sync(manager.path, manager.definition(serviceScript(home)), { mode: 0o644 });
  await manager.load().catch((error: unknown) => {
    if (isNew) for (const path of [manager.path, serviceScript(home)]) rmSync(path);
    throw error;
  });
  removeScripts(home, FORMER_SCRIPT);
}

/** Says whether there was one. */
export async function uninstallService(home: string): Promise<boolean> {
  const manager = findManager();
  if (!manager || !existsSync(manager.path)) return false;
  await manager.unload();
  rmSync(manager.path, { force: true });
  removeScripts(home, SCRIPT, FORMER_SCRIPT);
  return true;
}
