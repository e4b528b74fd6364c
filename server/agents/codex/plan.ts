// The steps of Codex's `update_plan` tool, which are its todo list.
import { z } from "zod";
import { parseJson } from "../../platform/json.ts";
import type { TodoStep } from "../session.ts";
import { findThread } from "./transcript/files.ts";
import { recentRecords } from "./transcript/latest.ts";

const Step = z
  .object({ step: z.string(), status: z.enum(["pending", "in_progress", "inProgress", "completed"]) })
  .transform(
    ({ step, status }): TodoStep => ({
      text: step,
      status: status === "inProgress" ? "in_progress" : status,
    }),
  );

/** The tool's input, and the app server's notice of it. */
export const Plan = z.object({ plan: z.array(Step) });

/** A call that was made from one of Codex's scripts is not written down, so only events tell of those. */
export async function storedPlan(threadId: string): Promise<{ steps: TodoStep[]; at: number } | undefined> {
  const path = findThread(threadId);
  if (!path) return undefined;
  for await (const record of recentRecords(path, /"name":\s*"update_plan"/)) {
    const steps = record.type === "function_call" && parseJson(record.arguments, Plan)?.plan;
    if (steps) return { steps, at: record.at ?? 0 };
  }
  return undefined;
}
