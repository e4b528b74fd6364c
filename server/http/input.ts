import type { Context } from "hono";
import type { z } from "zod";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/visible-text.ts";

export async function readJson(context: Context): Promise<unknown> {
  const text = await context.req.text();
  try {
    return text.trim() ? JSON.parse(text) : {};
  } catch {
    throw new AppError("bad_json");
  }
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const field = issue.path.length ? `"${issue.path.join(".")}"` : "The request";
  throw new AppError("bad_request", oneLine(`${field}: ${issue.message}. Fix it and try again.`, 300));
}
