import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { stringify, type TomlValue } from "smol-toml";
import { lineage, listProcesses } from "../../../platform/processes.ts";

/** A table is merged with the one that it replaces, and `undefined` leaves a setting to Codex. */
export type CodexConfig = Record<string, TomlValue | undefined>;

/** The discard port, where nothing listens. */
const DEAD_PROXY = "http://127.0.0.1:9";

/**
 * With these, Codex keeps its files in `codexHome`, which must not lie under `TMPDIR`, and reaches only loopback.
 * Whatever its config says, its terminal asks GitHub for announcements.
 */
export const scratchEnvironment = (codexHome: string): Record<string, string> => ({
  CODEX_HOME: codexHome,
  HTTP_PROXY: DEAD_PROXY,
  HTTPS_PROXY: DEAD_PROXY,
  ALL_PROXY: DEAD_PROXY,
  NO_PROXY: "127.0.0.1,localhost",
});

const isTable = (value: unknown): value is Record<string, TomlValue> =>
  typeof value === "object" && !Array.isArray(value);

/** With this config, Codex needs no account, shows no first-run screen, and takes its model from `modelUrl`. */
export function writeConfig(
  codexHome: string,
  modelUrl: string,
  trustedFolders: string[] = [],
  changes: CodexConfig = {},
): void {
  const config: Record<string, TomlValue> = {
    // A name outside Codex's catalogue would get no `apply_patch`.
    model: "gpt-6.2-sol",
    model_provider: "scripted",
    approval_policy: "on-request",
    sandbox_mode: "read-only",
    // Codex puts an empty `.git` in each folder that it may write in, and other programs take that for a repo.
    sandbox_workspace_write: { exclude_slash_tmp: true },
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { apps: false, plugins: false, daemon_updates: false, unbounded_connection_retries: false },
    model_providers: {
      scripted: {
        name: "Scripted",
        base_url: `${modelUrl}/v1`,
        wire_api: "responses",
        request_max_retries: 0,
        stream_max_retries: 0,
      },
    },
    projects: Object.fromEntries(trustedFolders.map((path) => [path, { trust_level: "trusted" }])),
  };
  for (const [key, value] of Object.entries(changes)) {
    const before = config[key];
    if (value === undefined) delete config[key];
    else config[key] = isTable(before) && isTable(value) ? { ...before, ...value } : value;
  }
  mkdirSync(codexHome, { recursive: true });
  writeFileSync(join(codexHome, "config.toml"), stringify(config));
}

/** The daemon's comes first, and then its updater's, if it has one. */
export function daemonPids(codexHome: string): number[] {
  const folder = join(codexHome, "app-server-daemon");
  try {
    const present = readdirSync(folder);
    const files = ["daemon.pid", "daemon-updater.pid"].filter((name) => present.includes(name));
    return files.map((name) => Number(/"pid":(\d+)/.exec(readFileSync(join(folder, name), "utf8"))?.[1]));
  } catch {
    return [];
  }
}

/** Ends the daemon and the updater of a scratch `codexHome`, which outlive the CLI, with all that they run. */
export async function endDaemon(codexHome: string): Promise<void> {
  const pids = daemonPids(codexHome);
  if (!pids.length) return;
  const table = await listProcesses();
  // A pid may have been used again since it was written down.
  const own = pids.filter((pid) => table.get(pid)?.command.includes("codex app-server "));
  for (const pid of table.keys()) {
    if (!lineage(table, pid).some((above) => own.includes(above.pid))) continue;
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has already ended.
    }
  }
  // The sockets lie outside the home, behind these links.
  for (const link of ["app-server-control/app-server-control.sock", "app-server-daemon/daemon-updater.sock"])
    if (existsSync(join(codexHome, link))) rmSync(realpathSync(join(codexHome, link)), { force: true });
}
