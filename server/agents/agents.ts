import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import type { Agent } from "./agent.ts";
import type { AgentSession } from "./session.ts";

/** The agents that this server works with. */
export class Agents {
  readonly all: Agent[] = [];

  /** The first one, which is started where a person names none. */
  get default(): Agent {
    return this.get(this.all[0]?.name ?? "");
  }

  find(name: string | null | undefined): Agent | undefined {
    return this.all.find((agent) => agent.name === name);
  }

  get(name: string): Agent {
    const agent = this.find(name);
    if (agent) return agent;
    const known = this.all.map((one) => one.name).join(", ");
    throw new AppError("bad_request", `"${oneLine(name, 40)}" is no agent. Use one of: ${known}.`);
  }

  /** Undefined for a pane in which no agent is known to run. */
  of(session: AgentSession | undefined): Agent | undefined {
    return this.find(session?.view.agent);
  }
}

/** A part of an agent that a person has asked for, or a refusal that says that the agent lacks it. */
export function partOf<Part extends keyof Agent>(agent: Agent, part: Part): NonNullable<Agent[Part]> {
  const found = agent[part];
  if (!found) throw new AppError("agent_cannot", `${agent.label} cannot do that from here.`);
  return found;
}
