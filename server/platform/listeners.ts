import { readdir, readFile, readlink } from "node:fs/promises";
import { run } from "./run.ts";

export interface Listener {
  pid: number;
  port: number;
  /** The loopback addresses at which it may answer. */
  hosts: string[];
}

/** What the system knows of this user's processes. */
export interface ListenerSource {
  /** TCP sockets that can be reached on loopback. */
  listeners(): Promise<Listener[]>;
  /** Working directories, by pid. */
  folders(pids: number[]): Promise<Map<number, string>>;
}

const [V4, V6] = ["127.0.0.1", "::1"];

/** As /proc spells addresses. A socket for all of IPv6 mostly takes IPv4 too. */
const PROC_HOSTS: Record<string, string[]> = {
  "00000000": [V4],
  "0100007F": [V4],
  "00000000000000000000000000000000": [V6, V4],
  "00000000000000000000000001000000": [V6],
  "0000000000000000FFFF00000100007F": [V4],
};
const PROC_LISTENING = "0A";

// A process may end, or belong to another user, at any step.
const orEmpty = (reading: Promise<string>): Promise<string> => reading.catch(() => "");

async function procSockets(): Promise<Map<string, Omit<Listener, "pid">>> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => orEmpty(readFile(`/proc/net/${name}`, "utf8"))),
  );
  const sockets = new Map<string, Omit<Listener, "pid">>();
  for (const row of tables.join("\n").split("\n")) {
    const [, local = "", , state, , , , , , inode] = row.trim().split(/\s+/);
    const [address = "", port = ""] = local.split(":");
    const hosts = state === PROC_LISTENING && PROC_HOSTS[address];
    if (hosts) sockets.set(`socket:[${inode}]`, { port: Number.parseInt(port, 16), hosts });
  }
  return sockets;
}

export const PROC: ListenerSource = {
  async listeners() {
    const sockets = await procSockets();
    const found: Listener[] = [];
    // One process at a time, to leave the thread pool to others.
    for (const pid of (await readdir("/proc")).map(Number).filter(Boolean)) {
      const files = await readdir(`/proc/${pid}/fd`).catch(() => []);
      const targets = await Promise.all(files.map((fd) => orEmpty(readlink(`/proc/${pid}/fd/${fd}`))));
      for (const socket of targets.map((target) => sockets.get(target))) {
        if (socket) found.push({ pid, ...socket });
      }
    }
    return found;
  },
  async folders(pids) {
    const read = async (pid: number) => [pid, await orEmpty(readlink(`/proc/${pid}/cwd`))] as const;
    return new Map(await Promise.all(pids.map(read)));
  },
};

const LSOF_HOSTS: Record<string, string[]> = {
  "IPv4 *": [V4],
  "IPv4 127.0.0.1": [V4],
  "IPv6 *": [V6, V4],
  "IPv6 [::1]": [V6],
  "IPv6 127.0.0.1": [V4],
};

/** The open files that match all of `selection`. */
async function lsof(...selection: string[]): Promise<{ pid: number; type: string; name: string }[]> {
  // In the C locale, it would print a folder's Korean name as escapes.
  const env = {
    PATH: "/usr/sbin:/usr/bin",
    LC_ALL: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
  };
  const output = await run("lsof", ["-nPw", "-Fptn", "-a", ...selection], { env }).catch((error) => {
    // It exits with 1 when something that was asked for is not there.
    if (error.code === 1) return String(error.stdout);
    throw error;
  });
  let [pid, type] = [0, ""];
  return output.split("\n").flatMap((line) => {
    if (line[0] === "p") pid = Number(line.slice(1));
    if (line[0] === "t") type = line.slice(1);
    return line[0] === "n" ? [{ pid, type, name: line.slice(1) }] : [];
  });
}

export const LSOF: ListenerSource = {
  async listeners() {
    return (await lsof("-iTCP", "-sTCP:LISTEN", "-u", String(process.getuid?.()))).flatMap(
      ({ pid, type, name }) => {
        const [, address, port] = /^(.*):(\d+)$/.exec(name) ?? [];
        const hosts = LSOF_HOSTS[`${type} ${address}`];
        return hosts ? [{ pid, port: Number(port), hosts }] : [];
      },
    );
  },
  async folders(pids) {
    const files = pids.length ? await lsof("-d", "cwd", "-p", pids.join(",")) : [];
    return new Map(files.map(({ pid, name }) => [pid, name]));
  },
};

export const SYSTEM = process.platform === "linux" ? PROC : LSOF;
