// Which agent plays a role.
import { AppError } from "../../shared/errors.ts";
import type { Player, Run } from "../../shared/loop/contract.ts";
import type { Agent } from "../agents/agent.ts";
import { type Agents, partOf } from "../agents/agents.ts";
import { BUS, CONFIG_FILE } from "./bus.ts";
import { type LoopConfig, ROLE_KEYS } from "./config.ts";

export type RoleAgent = Required<Pick<Agent, "name" | "label" | "launching" | "headless">>;

export class RoleAgents {
  readonly #agents: Agents;

  constructor(agents: Agents) {
    this.#agents = agents;
  }

  /** Every agent's, since no role should get the key of another either. */
  get apiKeyVariables(): string[] {
    return this.#agents.all.flatMap(({ headless }) => headless?.apiKeyVariable ?? []);
  }

  /** Null is the default agent. */
  named(name: string | null): RoleAgent {
    const agent = name === null ? this.#agents.default : this.#agents.get(name);
    const parts = { launching: partOf(agent, "launching"), headless: partOf(agent, "headless") };
    return { name: agent.name, label: agent.label, ...parts };
  }

  /** Throws if the config names no agent that can play it. */
  of(config: LoopConfig, role: Run["role"]): RoleAgent {
    try {
      return this.named(config[ROLE_KEYS[role]].agent);
    } catch (error) {
      const key = `"${ROLE_KEYS[role]}.agent" in ${BUS}/${CONFIG_FILE}`;
      throw new AppError("bad_loop_file", `${key}: ${(error as Error).message}`);
    }
  }

  /** Null leaves the model to the agent. */
  modelOf(config: LoopConfig, role: Run["role"]): string | null {
    return config[ROLE_KEYS[role]].model ?? this.of(config, role).headless.defaultModels[role];
  }

  /** For a report, which must not fail on a mistake in the config. */
  playerOf(config: LoopConfig, role: Run["role"]): Player {
    try {
      const { name, label } = this.of(config, role);
      return { agent: name, label, model: this.modelOf(config, role) };
    } catch {
      const { name, label } = this.named(null);
      return { agent: name, label, model: null };
    }
  }
}
