import { homedir } from "node:os";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { MAX_PORT_COMMAND_CHARACTERS } from "../../../shared/sessions/previews/limits.ts";
import { type Listener, SYSTEM } from "../../platform/listeners.ts";
import { lineage, listProcesses, type Process, type ProcessTable } from "../../platform/processes.ts";

/** A live session, as far as its ports go. */
export interface Owner {
  id: string;
  cwd: string;
  agentPid?: number;
  panePid?: number;
}

export interface Survey {
  listeners: Listener[];
  processes: ProcessTable;
  folders: Map<number, string>;
}

export interface DevServer extends Listener {
  command: string;
}

/** What runs below a process that sessions share belongs to none of them, and so goes by its folder. */
export async function surveyPorts(isShared: (process: Process) => boolean): Promise<Survey> {
  const listeners = await SYSTEM.listeners();
  const pids = [...new Set(listeners.map(({ pid }) => pid))];
  const [processes, folders] = await Promise.all([listProcesses(), SYSTEM.folders(pids)]);
  for (const one of processes.values()) if (isShared(one)) one.parent = 0;
  return { listeners, processes, folders };
}

/** Those of this server, and of the tunnels that it runs. */
export function ownPorts({ listeners, processes }: Survey, ownPid = process.pid): Set<number> {
  const own = listeners.filter(({ pid }) => pid === ownPid || processes.get(pid)?.parent === ownPid);
  return new Set(own.map(({ port }) => port));
}

const isWithin = (folder: string, path = ""): boolean =>
  `${path}/`.startsWith(`${folder.replace(/\/$/, "")}/`);

/**
 * The servers that a session started, and those in its project that belong to no session, such as one started
 * with `&` or in another terminal.
 */
export function devServersOf(
  session: Owner,
  live: Owner[],
  survey: Survey,
  ownPid = process.pid,
): DevServer[] {
  const { listeners, processes, folders } = survey;
  const own = ownPorts(survey, ownPid);
  const isProject = !isWithin(session.cwd, homedir());

  function belongs({ pid, port }: Listener): boolean {
    // An agent's own ports are its proxies and its link to an editor.
    if (own.has(port) || live.some(({ agentPid }) => agentPid === pid)) return false;
    const owner = lineage(processes, pid)
      .map((above) => live.find(({ agentPid, panePid }) => above.pid === agentPid || above.pid === panePid))
      .find(Boolean);
    return owner ? owner.id === session.id : isProject && isWithin(session.cwd, folders.get(pid));
  }

  const byPort = new Map<number, DevServer>();
  for (const listener of listeners.filter(belongs)) {
    const withoutFolders = (processes.get(listener.pid)?.command ?? "").replace(/(?<=^| )\/\S*\//g, "");
    const command = oneLine(withoutFolders, MAX_PORT_COMMAND_CHARACTERS);
    if (!byPort.has(listener.port)) byPort.set(listener.port, { ...listener, command });
  }
  return [...byPort.values()].sort((one, other) => one.port - other.port);
}
