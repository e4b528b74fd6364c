import { AppError } from "../../shared/errors.ts";

export const inTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

export function requireTerminal(otherwise: string): void {
  if (!inTerminal())
    throw new AppError("needs_terminal", `This asks questions, and needs a terminal. ${otherwise}`);
}

/** Ctrl-C at a question ends the run as it does anywhere else, with that question still open. */
export async function answerTo<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  if (typeof answer !== "symbol") return answer as Exclude<T, symbol>;
  process.kill(process.pid, "SIGINT");
  return new Promise(() => {});
}

export async function agrees(message: string, initialValue = true): Promise<boolean> {
  return answerTo((await import("@clack/prompts")).confirm({ message, initialValue }));
}
