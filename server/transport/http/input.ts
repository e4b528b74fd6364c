import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import type { Route } from "../../../shared/platform/definitions.ts";
import { MAX_BODY_BYTES } from "../../../shared/platform/limits.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { plainIssue } from "../../platform/plain-issue.ts";

async function limitBody({ maxBodyBytes = MAX_BODY_BYTES }: Route, context: Context): Promise<void> {
  if (context.req.method === "GET") return;
  const onError = (): never => {
    throw new AppError("too_large", `The request is larger than ${maxBodyBytes / 1024} KB. Send less.`);
  };
  await bodyLimit({ maxSize: maxBodyBytes, onError })(context, async () => {});
}

async function readJson(context: Context): Promise<unknown> {
  const text = await context.req.text();
  try {
    return text.trim() ? JSON.parse(text) : {};
  } catch {
    throw new AppError("bad_json");
  }
}

function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { error: plainIssue });
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const field = issue.path.length ? `"${issue.path.join(".")}"` : "The request";
  throw new AppError("bad_request", oneLine(`${field}: ${issue.message}. Fix it and try again.`, 300));
}

export async function readInput(route: Route, context: Context): Promise<{ query: unknown; body: unknown }> {
  await limitBody(route, context);
  return {
    query: route.query && parseInput(route.query, context.req.query()),
    body: route.body && parseInput(route.body, await readJson(context)),
  };
}
