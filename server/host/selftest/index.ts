import { homedir } from "node:os";
import { join } from "node:path";
import type { SelfTest } from "../../../shared/host/contract.ts";
import type { Rehearsable, Rehearsal } from "../../agents/rehearsal.ts";
import { steadyNow } from "../../platform/clock.ts";
import { readTextIfExists } from "../../platform/files.ts";
import { SYSTEM, VERSION } from "../../platform/package.ts";
import { mainJob, type Step } from "./main-job.ts";
import { Scratch } from "./scratch.ts";

export type StepResult = SelfTest["steps"][number];

export interface SelfTestOptions {
  agents: Rehearsable[];
  onAgent(agent: Rehearsable): void;
  onStep(result: StepResult): void;
  /** Fails the step that is under way. */
  signal: AbortSignal;
}

const LOG_LINES = 15;

const allPassed = (steps: StepResult[]): boolean => steps.every(({ status }) => status === "ok");

/** A report is for pasting, so it does not show the user's name. */
const withoutHome = (text: string): string => text.replaceAll(`${homedir()}/`, "~/");

async function evidenceIn(scratch: Scratch): Promise<string> {
  const panes = await scratch.tmux("list-panes", "-a", "-F", "#{pane_id}").catch(() => "");
  const parts: [string, string][] = [];
  for (const pane of panes.split("\n").filter(Boolean))
    parts.push([`Pane ${pane}`, await scratch.tmux("capture-pane", "-p", "-t", pane).catch(() => "")]);
  const log = readTextIfExists(join(scratch.dataFolder, "logs", "server.log")) ?? "";
  parts.push(["The server's output", scratch.output]);
  parts.push(["The server's log", log.split("\n").slice(-LOG_LINES).join("\n")]);
  const shown = parts.filter(([, text]) => text.trim());
  return shown.map(([name, text]) => `--- ${name}\n${text.trim().replace(/\n\s*\n/g, "\n")}`).join("\n");
}

async function attempt(
  step: Step,
  scratch: Scratch,
  stopped: Promise<never>,
): Promise<Omit<StepResult, "agent">> {
  const { id, name } = step;
  const start = steadyNow();
  const took = (): number => Math.round(steadyNow() - start);
  try {
    const detail = await Promise.race([step.run(), stopped]);
    return { id, name, status: "ok", ms: took(), ...(typeof detail === "string" && { detail }) };
  } catch (error) {
    const detail = withoutHome((error as Error).message.trim());
    return {
      id,
      name,
      status: "failed",
      ms: took(),
      detail,
      evidence: withoutHome(await evidenceIn(scratch)),
    };
  }
}

async function tryAgent(
  { name: agentName, program, rehearse }: Rehearsable,
  onStep: SelfTestOptions["onStep"],
  stopped: Promise<never>,
): Promise<StepResult[]> {
  const scratch = new Scratch();
  const steps: StepResult[] = [];
  let agent: Rehearsal | undefined;
  try {
    agent = await rehearse(scratch);
    Object.assign(scratch.env, agent.env);
    for (const step of mainJob(scratch, program, agent)) {
      const skipped = { id: step.id, name: step.name, status: "skipped", ms: 0 } as const;
      const result = {
        agent: agentName,
        ...(allPassed(steps) ? await attempt(step, scratch, stopped) : skipped),
      };
      steps.push(result);
      onStep(result);
    }
  } finally {
    await scratch.dispose(() => agent?.stop());
  }
  return steps;
}

export async function runSelfTest({ agents, onAgent, onStep, signal }: SelfTestOptions): Promise<SelfTest> {
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(new Error("It was interrupted."))),
  );
  stopped.catch(() => {});
  const steps: StepResult[] = [];
  for (const agent of agents) {
    if (signal.aborted && !allPassed(steps)) break;
    onAgent(agent);
    steps.push(...(await tryAgent(agent, onStep, stopped)));
  }
  return { ok: allPassed(steps), version: VERSION, system: SYSTEM, steps };
}
