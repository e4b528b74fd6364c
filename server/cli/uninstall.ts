import { existsSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { SERVICE_WAIT_MS } from "../../shared/host/limits.ts";
import { serviceStatus, uninstallService } from "../host/service/service.ts";
import { markedStartFiles, uninstallShell } from "../host/shell/shell.ts";
import { deleteStoredLinks, storedLinkNames } from "../machines/link/stored.ts";
import { configPath, loadConfig, saveSetting } from "../platform/config.ts";
import { dataFolder } from "../platform/home.ts";
import { poll } from "../platform/poll.ts";
import { readNamedTunnel } from "../transport/tunnel/named.ts";
import { removeNamedTunnel } from "../transport/tunnel/named-setup.ts";
import { loadAgentSetups } from "./agents.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, report } from "./output.ts";
import { agrees, requireTerminal } from "./questions.ts";
import { runningServer } from "./running.ts";

export interface UninstallFlags extends JsonFlag {
  deleteData?: boolean;
  yes?: boolean;
}

interface Removal {
  change: string;
  /** `left` takes what remains for the person to do. */
  apply(left: string[]): unknown;
}

type Planner = (home: string) => Removal | undefined | Promise<Removal | undefined>;

/** A server that runs tells the other ends, so this comes before the service is stopped. */
const links: Planner = (home) => {
  const names = storedLinkNames(home);
  if (!names.length) return undefined;
  return {
    change: `End the link to ${names.join(", ")}`,
    async apply(left) {
      for (const name of names) {
        const reply = await callServer("DELETE /local/machines/:name", { params: { name } }).catch(() => {});
        if (!reply?.told) left.push(`${name} could not be told. Run \`pocketdeck machine remove\` there.`);
      }
      deleteStoredLinks(home);
    },
  };
};

const service: Planner = async (home) => {
  const { state, path } = await serviceStatus(home);
  if (state !== "running" && state !== "stopped") return undefined;
  return { change: `Stop the service, and remove ${path}`, apply: () => uninstallService(home) };
};

async function agentSettings(home: string): Promise<Removal[]> {
  return (await loadAgentSetups()).flatMap((agent) => agent.removals(home));
}

const shell: Planner = async (home) => {
  const files = await markedStartFiles();
  if (!files.length) return undefined;
  return {
    change: `Remove the function \`claude\` from ${files.join(", ")}`,
    apply: () => uninstallShell(home),
  };
};

const tunnelSetting: Planner = (home) =>
  loadConfig(home).tunnel === "none"
    ? undefined
    : {
        change: `Set "tunnel" to "none" in ${configPath(home)}`,
        apply: () => saveSetting(home, "tunnel", "none"),
      };

const namedTunnel: Planner = (home) => {
  const tunnel = readNamedTunnel(home);
  if (!tunnel) return undefined;
  const change = tunnel.madeHere
    ? "Delete the Cloudflare tunnel that pocketdeck made"
    : "Forget the Cloudflare tunnel's secret, and leave the tunnel";
  return { change, apply: async (left) => left.push(...(await removeNamedTunnel(home, tunnel))) };
};

function dataRemoval(home: string): Removal {
  const folder = realpathSync(home);
  const holdsHome = join(realpathSync(homedir()), sep).startsWith(join(folder, sep));
  if (holdsHome || existsSync(join(folder, ".git"))) {
    throw new AppError("bad_request", `${home} is not pocketdeck's alone. Leave out --delete-data.`);
  }
  return {
    change: `Delete ${home}, which holds: ${readdirSync(home).join(", ")}`,
    async apply() {
      const stopped = await poll(async () => !(await runningServer()), SERVICE_WAIT_MS);
      if (!stopped) throw new AppError("already_running");
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export async function uninstall(flags: UninstallFlags): Promise<void> {
  const home = dataFolder();
  const [server, { pid }] = await Promise.all([runningServer(), serviceStatus(home)]);
  if (server && server.pid !== pid) {
    throw new AppError("already_running", "`pocketdeck up` is running. Stop it, and try again.");
  }
  // The data goes last: a failure before it leaves all that a second try needs.
  const planned = await Promise.all(
    [links, service, agentSettings, shell, tunnelSetting, namedTunnel].map((plan) => plan(home)),
  );
  const removals = planned.flat().filter((removal) => removal !== undefined);
  if (flags.deleteData && existsSync(home)) removals.push(dataRemoval(home));
  const changes = removals.map(({ change }) => change);
  if (!flags.json && changes.length) console.log(["This will:", ...changes].join("\n  "));
  if (changes.length && !flags.yes) {
    requireTerminal("Or pass --yes.");
    if (!(await agrees("Uninstall?", false))) return;
  }
  const left: string[] = [];
  for (const { apply } of removals) await apply(left);
  if (existsSync(home)) left.push(`The data is kept in ${home}. --delete-data deletes it.`);
  left.push("`npm uninstall --global pocketdeck` removes the program.");
  const done = changes.length ? "Done. Your sessions go on in tmux." : "There was nothing to take back.";
  report(flags, { changes, left }, [done, ...left].join("\n"));
}
