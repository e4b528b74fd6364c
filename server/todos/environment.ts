import { AppError } from "../../shared/errors.ts";
import { MAX_LIST_NAME_CHARACTERS } from "../../shared/todos/limits.ts";

export function listNameFromEnvironment(): string | undefined {
  const name = process.env.CC_TODO_LIST?.trim() || undefined;
  if (!name || name.length <= MAX_LIST_NAME_CHARACTERS) return name;
  throw new AppError("too_large", `CC_TODO_LIST is over ${MAX_LIST_NAME_CHARACTERS} characters. Shorten it.`);
}

export function dryRunFromEnvironment(): boolean {
  return /^(1|true|yes|on)$/i.test(process.env.CC_TODO_DRYRUN?.trim() ?? "");
}
