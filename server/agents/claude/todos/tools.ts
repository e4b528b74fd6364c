import { z } from "zod";
import { TodoStatus } from "../../../../shared/todos/contract.ts";
import type { TodoStep } from "../../session.ts";
import { readTasks, WrittenTodos } from "./records.ts";

const ToolUse = z.discriminatedUnion("tool_name", [
  z.object({ tool_name: z.literal("TodoWrite"), tool_input: z.object({ todos: WrittenTodos }) }),
  z.object({
    tool_name: z.literal("TaskCreate"),
    tool_input: z.object({ subject: z.string() }),
    tool_response: z.object({ task: z.object({ id: z.string() }) }),
  }),
  z.object({
    tool_name: z.literal("TaskUpdate"),
    tool_input: z.object({
      taskId: z.string(),
      subject: z.string().optional(),
      status: TodoStatus.or(z.literal("deleted")).optional(),
    }),
    tool_response: z.object({ success: z.literal(true) }),
  }),
]);

const Succeeded = z.object({ hook_event_name: z.literal("PostToolUse") });

function afterTaskCall(
  steps: TodoStep[],
  use: Exclude<z.infer<typeof ToolUse>, { tool_name: "TodoWrite" }>,
): TodoStep[] {
  if (use.tool_name === "TaskCreate") {
    const ref = use.tool_response.task.id;
    const others = steps.filter((step) => step.ref && step.ref !== ref);
    return [...others, { ref, text: use.tool_input.subject, status: "pending" }];
  }
  const { taskId, subject, status } = use.tool_input;
  if (status === "deleted") return steps.filter(({ ref }) => ref !== taskId);
  return steps.map((step) =>
    step.ref === taskId ? { ...step, text: subject ?? step.text, status: status ?? step.status } : step,
  );
}

/** What a hook event does to its session's list, if anything. */
export function todoEditOf(event: {
  payload: unknown;
  conversationId: string;
  subagent: object | null;
}): ((steps: TodoStep[]) => TodoStep[]) | undefined {
  const use = Succeeded.safeParse(event.payload).success && ToolUse.safeParse(event.payload).data;
  if (!use) return undefined;
  // A subagent's TodoWrite list is private to it, whereas tasks are shared with its parent.
  if (use.tool_name === "TodoWrite") return event.subagent ? undefined : () => use.tool_input.todos;
  // The files also hold what was missed, but a list with a name of its own is kept elsewhere.
  return (steps) => readTasks(event.conversationId)?.steps ?? afterTaskCall(steps, use);
}
