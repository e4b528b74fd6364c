import { AppError } from "../../shared/errors.ts";
import { folded } from "../../shared/platform/folded.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import { Ability } from "../../shared/sessions/contract.ts";
import type { Process } from "../platform/processes.ts";
import type { Agent, AgentHost, AgentKind } from "./agent.ts";
import type { AgentReport, AgentSession } from "./session.ts";
import type { PastReply } from "./transcripts.ts";

const PART_FOR = { interrupt: "interrupt", continue: "moving", mcp: "checkMcpServers" } as const;

/** The agents that this server works with. */
export class Agents {
  readonly all: Agent[] = [];
  readonly #kinds: AgentKind[];

  constructor(kinds: AgentKind[]) {
    this.#kinds = kinds;
  }

  /** Separate from the constructor, since each agent's host needs the sessions, and those need this list. */
  create(hostFor: (name: string) => AgentHost): void {
    for (const { name, label, create } of this.#kinds)
      this.all.push({ ...create(hostFor(name)), name, label });
  }

  labelOf(name: string | null): string | null {
    return this.#kinds.find((kind) => kind.name === name)?.label ?? name;
  }

  /** Null for the default agent, which goes without saying. */
  markOf(name: string | null): string | null {
    return name === this.#kinds[0]?.name ? null : this.labelOf(name);
  }

  /** Whether an agent takes prompts some other way than typed into its terminal. */
  needsNoTerminal(name: string | null): boolean {
    const prompts = this.find(name)?.prompts;
    return Boolean(prompts && !prompts.typing);
  }

  lackedBy(name: string | null): Ability[] {
    const agent = this.find(name);
    return agent ? Ability.options.filter((ability) => !agent[PART_FOR[ability]]) : [];
  }

  /** The first one. */
  get default(): Agent {
    return this.get(this.all[0]?.name ?? "");
  }

  find(name: string | null | undefined): Agent | undefined {
    return this.all.find((agent) => agent.name === name);
  }

  get(name: string): Agent {
    const agent = this.find(folded(name));
    if (agent) return agent;
    const known = this.all.map((one) => one.name).join(", ");
    throw new AppError("bad_request", `"${oneLine(name, 40)}" is no agent. Use one of: ${known}.`);
  }

  /** The agent whose program a process runs. */
  running(process: Process): Agent | undefined {
    return this.all.find((agent) => agent.processes?.isOwn(process));
  }

  /** As `Processes.isShared`, for any agent. */
  isShared(process: Process): boolean {
    return this.all.some((agent) => agent.processes?.isShared?.(process));
  }

  /** What the processes of every agent say of themselves, by pid. */
  reports(): Map<number, AgentReport> {
    return new Map(this.all.flatMap((agent) => [...(agent.processes?.reports?.() ?? [])]));
  }

  /** Undefined for a pane in which no agent is known to run. */
  of(session: AgentSession | undefined): Agent | undefined {
    return this.find(session?.view.agent);
  }

  /** As `Transcripts.lastReply`, for a session's own conversation. */
  async lastReply(session: AgentSession): Promise<PastReply | null | undefined> {
    const path = session.transcriptPath;
    return path ? this.of(session)?.transcripts?.lastReply(path) : undefined;
  }
}

/** A part of an agent that a person has asked for, or a refusal that says that the agent lacks it. */
export function partOf<Part extends keyof Agent>(agent: Agent, part: Part): NonNullable<Agent[Part]> {
  const found = agent[part];
  if (!found) throw new AppError("agent_cannot", `${agent.label} cannot do that from here.`);
  return found;
}
