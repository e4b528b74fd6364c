import type { Check } from "./contract.ts";

/** The doctor's last word: the worst status among the checks, and a sentence. */
export function verdictOf(checks: Check[]): { status: "ok" | "warning" | "failed"; text: string } {
  const count = (wanted: Check["status"]): number => checks.filter(({ status }) => status === wanted).length;
  const [failures, warnings] = [count("failed"), count("warning")];
  if (failures === 1) return { status: "failed", text: "One check has failed." };
  if (failures) return { status: "failed", text: `${failures} checks have failed. Begin with the first.` };
  if (warnings === 1) return { status: "warning", text: "One check needs a look." };
  if (warnings) return { status: "warning", text: `${warnings} checks need a look.` };
  return { status: "ok", text: "Nothing has failed." };
}
