import type { Headless } from "../../headless.ts";
import { entriesOf, refusalsOf, resultOf } from "./output.ts";
import { prepareRun } from "./run-home.ts";
import { sandboxProblem } from "./sandbox-probe.ts";

/** `home` is the data folder. */
export function headlessIn(home: string): Headless {
  let hasSandbox = false;
  return {
    projectGuides: ["AGENTS.override.md", "AGENTS.md"],
    apiKeyVariable: "CODEX_API_KEY",
    defaultModels: { design: null, impl: null },
    reportsCost: false,
    async obstacle(command) {
      const problem = hasSandbox ? undefined : await sandboxProblem(command);
      hasSandbox = !problem;
      return (
        problem &&
        `Codex's sandbox does not work here, and a role never runs without it. ${problem.fix} Or give the role to another agent. Codex said: ${problem.said}`
      );
    },
    prepare: (run, place) => prepareRun(run, place, home),
    entriesOf,
    resultOf,
    refusalsOf,
  };
}
