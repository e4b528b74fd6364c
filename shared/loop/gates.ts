import type { DeviceCheck, Gate, GateOption } from "./baton.ts";

const STOP: GateOption = { label: "Stop", cost: "The ticket stays as it is, with you.", effect: "stop" };

export function blockedGate(cause: string): Gate {
  const again: GateOption = { label: "Try again", cost: "Fix the cause first.", effect: "continue" };
  return { kind: "blocked", question: cause, options: [again, STOP] };
}

export function editGate(paths: string[], evidence: string): Gate {
  return {
    kind: "blocked",
    question: `${paths.join(", ")} changed while a role was running. Was that you?`,
    evidence,
    options: [
      { label: "Undo it", cost: "The loop carries on as it was before.", effect: "undo" },
      { label: "It was me", cost: "The change takes effect.", effect: "keep" },
    ],
  };
}

export function deviceGate(question: string, check: DeviceCheck): Gate {
  const options: GateOption[] = [
    { label: "Fail", cost: "Opens another round, with what you found.", effect: "fail" },
    { label: "Pass", cost: "The ticket is done.", effect: "pass" },
  ];
  return { kind: "device", question, check, options };
}

export function roundLimitGate(roundsDone: number): Gate {
  return {
    kind: "round_limit",
    question: `The work is not accepted after round ${roundsDone}. Go on?`,
    options: [{ label: "One more round", cost: "Four more runs.", effect: "extend" }, STOP],
  };
}
