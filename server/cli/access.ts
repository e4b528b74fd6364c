import type { Command } from "commander";
import type { AuditEntry, Lock } from "../../shared/access/contract.ts";
import { AppError } from "../../shared/errors.ts";
import { setLockFile } from "../access/lock-file.ts";
import { createDataFolder, dataFolder } from "../platform/home.ts";
import { findMarker, serverMarker } from "../platform/marker-process.ts";
import { poll } from "../platform/poll.ts";
import { listProcesses } from "../platform/processes.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, jsonOption, report, table } from "./output.ts";

/** A server that has lost its socket or its data makes a new socket, or stops, well within this. */
const CONFIRM_LOCK_MS = 8000;

/** Undefined while a server is running that cannot be reached. One that is down finds the lock when it starts. */
async function trySetLock(locked: boolean): Promise<Lock | undefined> {
  try {
    return await callServer(locked ? "POST /local/lock" : "DELETE /local/lock");
  } catch (error) {
    const code = error instanceof AppError && error.code;
    if (code !== "server_down" && code !== "server_silent") throw error;
    setLockFile(createDataFolder(), locked);
    if (code === "server_silent") throw new AppError("lock_unconfirmed");
    if (findMarker(await listProcesses(), serverMarker(dataFolder()))) return undefined;
    const { storedLinkNames } = await import("../machines/link/stored.ts");
    const unaware = storedLinkNames(dataFolder(), "machine");
    return { locked, unaware: unaware.length ? unaware : undefined };
  }
}

async function setLock(locked: boolean): Promise<Lock> {
  const confirmed = await poll(() => trySetLock(locked), CONFIRM_LOCK_MS);
  if (!confirmed) throw new AppError("lock_unconfirmed");
  return confirmed;
}

function describeLock({ unaware }: Lock): string {
  const next = "Sessions go on. Revoke what you have lost, then run `pocketdeck unlock`.";
  if (!unaware) return `Locked: no device gets in, and none is notified. ${next}`;
  return `Locked: no device gets in here, and none is notified from here. ${next}
Not yet confirmed on ${unaware.join(", ")}. Until the link is back, rules may allow there, and a device that is paired there gets in. To stop that now, run \`pocketdeck lock\` there.`;
}

function describeUnlock({ locked, unaware }: Lock): string {
  if (locked) return "Still locked, because this machine's home is. Run `pocketdeck unlock` there.";
  if (!unaware) return "Unlocked.";
  return `Unlocked. Not yet confirmed on ${unaware.join(", ")}, where the lock may hold until the link is back.`;
}

function auditRow({ at, deviceId, deviceName, action, detail, outcome }: AuditEntry): string[] {
  // Swedish is the locale that writes local time as 2025-01-31 14:05:09.
  const time = new Date(at).toLocaleString("sv");
  return [time, deviceId ?? "-", outcome, `${deviceName}: ${action}${detail && ` (${detail})`}`];
}

export function addAccessCommands(program: Command): void {
  program
    .command("lock")
    .description("shut every device out at once, until `unlock`")
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      const lock = await setLock(true);
      report(options, lock, describeLock(lock));
    });

  program
    .command("unlock")
    .description("let paired devices in again")
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      const lock = await setLock(false);
      report(options, lock, describeUnlock(lock));
    });

  program
    .command("audit")
    .description("show what each device did, newest first")
    .option("--device <id>", "only this device, even if it is revoked", (id) => id.trim().toLowerCase())
    .option("--limit <count>", "how many entries (default: 50)")
    .option("--before <entry>", "only entries older than the one with this id")
    .addOption(jsonOption())
    .action(async ({ json, ...query }: JsonFlag & { device?: string }) => {
      const reply = await callServer("GET /local/audit", { query });
      const rows = table([["TIME", "DEVICE", "OUTCOME", "WHAT"], ...reply.entries.map(auditRow)]);
      const more = reply.more ? `\nFor older ones, add --before ${reply.entries.at(-1)?.id}.` : "";
      report({ json }, reply, reply.entries.length ? rows + more : "Nothing is in the audit log.");
    });
}
