import type { Check, Diagnosis } from "../../shared/host/contract.ts";
import { CHECK_TIMEOUT_MS } from "../../shared/host/limits.ts";
import { SYSTEM, VERSION } from "./package.ts";

export type Finding = Omit<Check, "id" | "name">;

export const ok = (summary: string, context?: string): Finding => ({ status: "ok", summary, context });

export const note = (summary: string, context?: string): Finding => ({ status: "note", summary, context });

const problem =
  (status: Check["status"]) =>
  (summary: string, fix: string, context?: string): Finding => ({ status, summary, fix, context });

/** For what is optional, or works for now. */
export const warning = problem("warning");

/** For what keeps a request from reaching a person. */
export const failed = problem("failed");

/** Runs one check. If it throws or hangs, only that check fails. */
export async function check(
  id: string,
  name: string,
  look: () => Finding | Promise<Finding>,
): Promise<Check> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<Finding>((resolve) => {
    const finding = failed(`No answer within ${CHECK_TIMEOUT_MS / 1000} s.`, "Run the check again.");
    timer = setTimeout(resolve, CHECK_TIMEOUT_MS, finding);
  });
  try {
    return { id, name, ...(await Promise.race([look(), late])) };
  } catch (error) {
    const fix = "Mend what the full report of `pocketdeck doctor` names.";
    return { id, name, ...failed("It could not be checked.", fix, (error as Error).message) };
  } finally {
    clearTimeout(timer);
  }
}

export function diagnosisOf(results: (Check | undefined)[]): Diagnosis {
  const checks = results.filter((one) => one !== undefined);
  return {
    ok: checks.every(({ status }) => status !== "failed"),
    version: VERSION,
    system: SYSTEM,
    checks,
  };
}
