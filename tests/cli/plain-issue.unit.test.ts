import { expect, test } from "vitest";
import { z } from "zod";
import { plainIssue } from "../../server/platform/plain-issue.ts";

test.each([
  [z.string(), undefined, "is missing"],
  [z.string(), 1, "must be text"],
  [z.string().min(1), "", "must not be empty"],
  [z.string().max(2), "abc", "must be at most 2 characters"],
  [z.number().int(), 1.5, "must be a whole number"],
  [z.number().positive(), 0, "must be over 0"],
  [z.enum(["a", "b"]), "c", 'must be "a" or "b"'],
  [z.discriminatedUnion("type", [z.object({ type: z.literal("a") })]), { type: "c" }, 'must be "a"'],
  [z.string().regex(/^\d+$/), "x", "does not have the right form"],
  [z.string().regex(/^\d+$/, "must be digits"), "x", "must be digits"],
])("case %#", (schema, value, message) => {
  expect(schema.safeParse(value, { error: plainIssue }).error?.issues[0].message).toBe(message);
});
