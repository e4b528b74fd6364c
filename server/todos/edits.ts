import { AppError } from "../../shared/errors.ts";
import type { Todo } from "../../shared/todos/contract.ts";
import { MAX_TODO_CHARACTERS, MAX_TODOS } from "../../shared/todos/limits.ts";
import type { TodoStep } from "../agents/session.ts";

export type Step = TodoStep;

export const numbered = (steps: Step[]): Todo[] =>
  steps.map(({ text, status }, index) => ({ n: index + 1, text, status }));

const tidy = (text: string): string => text.replace(/\r\n?/g, "\n").trim();

/** Replaces what would drive a terminal, or break a calendar's XML. Joined emoji stay whole. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\uFFFE\uFFFF]/gu, "\uFFFD");
}

function checked(typed: string, index: number): string {
  const text = tidy(typed);
  if (!text)
    throw new AppError("bad_request", `Todo ${index + 1} is empty. Give it a text, or leave it out.`);
  if ([...text].length <= MAX_TODO_CHARACTERS) return text;
  throw new AppError("too_large", `Todo ${index + 1} is over ${MAX_TODO_CHARACTERS} characters. Shorten it.`);
}

/** A step whose text is unchanged keeps its state. Equal texts are paired in order. */
export function setSteps(before: Step[], texts: string[]): Step[] {
  if (texts.length > MAX_TODOS) {
    throw new AppError("too_large", `A list holds ${MAX_TODOS} todos, not ${texts.length}. Join some.`);
  }
  const unclaimed = [...before];
  return texts.map(checked).map((text) => {
    const at = unclaimed.findIndex((step) => step.text.normalize() === text.normalize());
    const [kept] = at < 0 ? [] : unclaimed.splice(at, 1);
    return { status: "pending", ...kept, text };
  });
}

function indexOf(steps: Step[], typed: string): number {
  const n = /^\s*\d+\s*$/.test(typed) ? Number(typed) : 0;
  if (n >= 1 && n <= steps.length) return n - 1;
  const fix = steps.length
    ? `Give a number from 1 to ${steps.length}.`
    : "The list is empty: make one with `pocketdeck todo set`.";
  throw new AppError("no_such_todo", `There is no todo ${printable(tidy(typed))}. ${fix}`);
}

export function startStep(steps: Step[], n: string): Step[] {
  const chosen = indexOf(steps, n);
  return steps.map((step, index) => {
    if (index === chosen) return { ...step, status: "in_progress" };
    return step.status === "in_progress" ? { ...step, status: "pending" } : step;
  });
}

export function finishSteps(steps: Step[], numbers: string[]): Step[] {
  const chosen = new Set(numbers.map((n) => indexOf(steps, n)));
  return steps.map((step, index) => (chosen.has(index) ? { ...step, status: "completed" } : step));
}

/** A tool has already run and cannot be refused, so its list is cut to the limits. */
export function fitted(steps: Step[]): { steps: Step[]; omitted: number } {
  const cut = (text: string): string => {
    const characters = [...text.slice(0, 2 * MAX_TODO_CHARACTERS + 2)];
    if (characters.length <= MAX_TODO_CHARACTERS) return text;
    return `${characters.slice(0, MAX_TODO_CHARACTERS - 1).join("")}…`;
  };
  return {
    steps: steps.slice(0, MAX_TODOS).map((step) => ({ ...step, text: cut(tidy(step.text)) })),
    omitted: Math.max(0, steps.length - MAX_TODOS),
  };
}
