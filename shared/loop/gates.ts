import type { Gate, GateOption, OpenCheck } from "./baton.ts";

/** Stands for a device in the outcome of a gate that was answered on the Mac itself. */
export const NO_DEVICE = "local";

const STOP: GateOption = { label: "Stop", cost: "The ticket stays as it is, with you.", effect: "stop" };

export function blockedGate(cause: string): Gate {
  const again: GateOption = { label: "Try again", cost: "Fix the cause first.", effect: "continue" };
  return { kind: "blocked", question: cause, options: [again, STOP] };
}

/** Only ever an inbox item: a halted loop cannot write its baton. */
export function haltGate(problem: string, isBatonAtFault: boolean): Gate {
  const again: GateOption = { label: "Look again", cost: "Fix the cause first.", effect: "recheck" };
  const cost = "Brings back the last valid baton. The file is kept in _bus/set-aside.";
  const restore: GateOption = { label: "Restore the baton", cost, effect: "undo" };
  return { kind: "blocked", question: problem, options: isBatonAtFault ? [again, restore] : [again] };
}

/** Whether an answer's note and files reach a role. */
export function takesNote({ options }: Gate): boolean {
  return !options.some(({ effect }) => effect === "undo" || effect === "recheck");
}

export function editGate(change: string, evidence: string): Gate {
  return {
    kind: "blocked",
    question: `${change} while a role was running. Was that you?`,
    evidence,
    options: [
      { label: "Undo it", cost: "The loop carries on as it was before.", effect: "undo" },
      { label: "It was me", cost: "The change takes effect.", effect: "keep" },
    ],
  };
}

export function deviceGate({ question, steps, failed }: OpenCheck, isLast = true): Gate {
  const then = isLast ? "The ticket is done." : "Another check follows.";
  const options: GateOption[] = [
    { label: "Fail", cost: "Opens another round, with what you found.", effect: "fail" },
    { label: "Pass", cost: then, effect: "pass" },
  ];
  if (failed) options.push({ label: "Waive", cost: `It failed before. ${then}`, effect: "waive" });
  return { kind: "device", question, ...(steps && { check: steps }), options };
}

export function roundLimitGate(roundsDone: number): Gate {
  return {
    kind: "round_limit",
    question: `The work is not accepted after round ${roundsDone}. Go on?`,
    options: [{ label: "One more round", cost: "Four more runs.", effect: "extend" }, STOP],
  };
}
