import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import type { Route } from "../../shared/core/definitions.ts";
import { MAX_BODY_BYTES } from "../../shared/core/limits.ts";
import { AppError } from "../../shared/errors.ts";
import { oneLine } from "../../shared/visible-text.ts";
import { plainIssue } from "../core/plain-issue.ts";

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
