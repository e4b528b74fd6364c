import type { Diagnosis } from "./contract.ts";

/** The diagnosis without anything that may be private. */
export function forBugReport(diagnosis: Diagnosis): Diagnosis {
  return { ...diagnosis, checks: diagnosis.checks.map(({ context: _, ...check }) => check) };
}
