import { existsSync, statfsSync } from "node:fs";
import { join } from "node:path";
import type { Check } from "../../../shared/host/contract.ts";
import { LOW_DISK_BYTES } from "../../../shared/host/limits.ts";
import type { AgentChecks } from "../../agents/setup.ts";
import { check, type Finding, failed, note, ok, warning } from "../../platform/checks.ts";
import { type Config, loadConfig } from "../../platform/config.ts";
import { findBrokenModule } from "../../platform/native-modules.ts";
import { checkForDamage, storageFault } from "../../platform/storage-faults.ts";
import { serviceStatus } from "../service/service.ts";
import { checkGh, checkGit, checkNode, checkTmux } from "./programs.ts";

function tryConfig(home: string): Config | Error {
  try {
    return loadConfig(home);
  } catch (error) {
    return error as Error;
  }
}

async function checkDatabase(home: string): Promise<Finding> {
  const path = join(home, "pocketdeck.db");
  if (!existsSync(path)) return note("There is none yet. The first start makes it.");
  if (findBrokenModule()) return note("Not checked, because a native module does not load.");
  const sqlite = new (await import("better-sqlite3")).default(path, { readonly: true });
  try {
    checkForDamage(sqlite, home);
  } catch (error) {
    const { code } = storageFault(error, home) ?? (error as { code?: string });
    if (code !== "database_damaged") throw error;
    return failed(
      "It is damaged.",
      "Start pocketdeck again, which sets it aside and begins a new one.",
      path,
    );
  } finally {
    sqlite.close();
  }
  const { bavail, bsize } = statfsSync(home);
  return bavail * bsize < LOW_DISK_BYTES
    ? warning(`The disk has ${Math.floor((bavail * bsize) / 2 ** 20)} MB left.`, "Free some space.")
    : ok("It is sound.");
}

async function checkService(home: string, serverPid: number | undefined): Promise<Finding> {
  const { state, manager, pid, outdated } = await serviceStatus(home);
  const install = "Run `pocketdeck service install`.";
  if (!manager) return note("There is neither launchd nor systemd here.");
  if (state === "missing") return warning("It is not installed, so a reboot ends pocketdeck.", install);
  if (state === "other-folder") return warning("It serves another data folder.", install);
  if (serverPid && serverPid !== pid) {
    return warning("pocketdeck was started by hand, and the service waits.", "Stop that `pocketdeck up`.");
  }
  if (serverPid && outdated && manager === "launchd")
    return note('Running. Login Items calls it "sh" until you run `pocketdeck service install`.');
  return serverPid
    ? ok(`Running under ${manager}.`)
    : failed(
        "It is installed, and not serving.",
        "See `pocketdeck service logs`. `pocketdeck service install` restarts it.",
      );
}

/** One agent is enough. With none, each says what it lacks. */
export function ofAgentsInUse(all: AgentChecks[]): AgentChecks[] {
  const anyPresent = Promise.all(all.map(({ isPresent }) => isPresent)).then((each) => each.includes(true));
  return all.map(({ isPresent, program, settings, events }) => {
    const ifInUse = async (one: Promise<Check | undefined>): Promise<Check | undefined> =>
      (await isPresent) || !(await anyPresent) ? one : undefined;
    return {
      isPresent,
      program: ifInUse(program),
      settings: settings.map(ifInUse),
      events: events.map(ifInUse),
    };
  });
}

/**
 * This machine's checks, in three groups: what a request needs to reach the server, agents' events, and the
 * rest.
 */
export function machineChecks(
  home: string,
  agents: { checks?(config: Config | undefined): AgentChecks }[],
  serverPid?: number,
): Record<"before" | "events" | "beside", Promise<Check | undefined>[]> {
  const config = tryConfig(home);
  const isBroken = config instanceof Error;
  const ofAgents = ofAgentsInUse(
    agents.flatMap((agent) => agent.checks?.(isBroken ? undefined : config) ?? []),
  );
  return {
    before: [
      check("node", "Node", checkNode),
      check("tmux", "tmux", checkTmux),
      ...ofAgents.map(({ program }) => program),
      check("settings", "Settings", () =>
        isBroken
          ? failed("config.json has a mistake.", "Correct it.", config.message)
          : ok("config.json is valid."),
      ),
      check("database", "Database", () => checkDatabase(home)),
      ...ofAgents.flatMap(({ settings }) => settings),
    ],
    events: ofAgents.flatMap(({ events }) => events),
    beside: [
      check("git", "git", checkGit),
      check("gh", "GitHub", checkGh),
      check("service", "Service", () => checkService(home, serverPid)),
    ],
  };
}
