import { existsSync } from "node:fs";
import { basename } from "node:path";
import { INSTALLED_KEPT_MS } from "../../shared/sessions/limits.ts";
import type { Agent } from "../agents/agent.ts";
import type { Agents } from "../agents/agents.ts";
import { findProgram, findUserProgram } from "../platform/programs.ts";
import { SharedReading } from "../platform/shared-reading.ts";

/** Asking the login shell is slow, so that is only done for an agent that has left its folder here. */
async function isInstalled({ launching, accounts }: Agent): Promise<boolean> {
  const program = launching?.command[0];
  if (!program) return false;
  const wasUsed = accounts?.known().some((folder) => existsSync(folder));
  return Boolean(wasUsed ? await findUserProgram(program) : findProgram(program));
}

/** Which agents a new session can have. */
export class InstalledAgents {
  readonly #agents: Agents;
  readonly #reading = new SharedReading(() => this.#find());

  constructor(agents: Agents) {
    this.#agents = agents;
  }

  /** With none installed it has the default one, whose launch then says how to install it. */
  list(): Promise<Agent[]> {
    return this.#reading.get(INSTALLED_KEPT_MS);
  }

  /** The one that is named, or else the one that the command runs, or else the first that is installed. */
  async choose({ agent, command }: { agent?: string; command?: string[] }): Promise<Agent> {
    if (agent) return this.#agents.get(agent);
    const runsIt = ({ launching }: Agent): boolean =>
      basename(launching?.command[0] ?? "") === basename(command?.[0] ?? "");
    return (command ? this.#agents.all.find(runsIt) : (await this.list())[0]) ?? this.#agents.default;
  }

  async #find(): Promise<Agent[]> {
    const first = this.#agents.default;
    const others = this.#agents.all.filter((agent) => agent !== first);
    const found = await Promise.all(others.map(isInstalled));
    const installed = others.filter((_, at) => found[at]);
    return installed.length && !(await isInstalled(first)) ? installed : [first, ...installed];
  }
}
