import { findNodeAtLocation, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import type { z } from "zod";
import { AppError, type ErrorCode } from "../../shared/errors.ts";
import { plainIssue } from "./plain-issue.ts";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** Parses a hand-edited JSON file with comments. A mistake is named by file, line and key. */
export function parseJsonc<Schema extends z.ZodType>(
  file: { path: string; text: string },
  schema: Schema,
  code: ErrorCode,
): z.output<Schema> {
  const mistake = (offset: number, problem: string): AppError => {
    const line = file.text.slice(0, offset).split("\n").length;
    return new AppError(code, `${file.path}, line ${line}: ${problem}. Fix it and try again.`);
  };
  const errors: ParseError[] = [];
  const value: unknown = parse(file.text, errors, OPTIONS);
  if (errors[0]) {
    // Such as "CommaExpected".
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw mistake(errors[0].offset, `not valid JSON (${cause.toLowerCase()})`);
  }

  const result = schema.safeParse(value ?? {}, { error: plainIssue });
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const unknownKey = issue.code === "unrecognized_keys";
  const path = [...issue.path, ...(unknownKey ? issue.keys.slice(0, 1) : [])] as (string | number)[];
  const tree = parseTree(file.text, [], OPTIONS);
  const problem = unknownKey ? "no such key" : issue.message;
  const offset = (tree && findNodeAtLocation(tree, path)?.offset) ?? 0;
  throw mistake(offset, path.length ? `"${path.join(".")}": ${problem}` : problem);
}
