import { z } from "zod";
import { Instant, OwnedId } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";

export const TodoStatus = z.enum(["pending", "in_progress", "completed"]);
export type TodoStatus = z.infer<typeof TodoStatus>;

export const Todo = z.object({ n: z.number().int(), text: z.string(), status: TodoStatus });
export type Todo = z.infer<typeof Todo>;

export const TodoList = z.object({
  /** The agent's own id for its conversation, or what was given to `--session`. */
  id: OwnedId,
  /** Null for a list with no session in the app, such as that of a child `claude -p`. */
  sessionId: OwnedId.nullable(),
  project: z.string(),
  /** Never empty. */
  todos: z.array(Todo),
  /** How many more a tool's list has than are kept. */
  omitted: z.number().int(),
  createdAt: Instant,
  updatedAt: Instant,
});
export type TodoList = z.infer<typeof TodoList>;

export const MirrorKind = z.enum(["reminders", "caldav", "off"]);
export type MirrorKind = z.infer<typeof MirrorKind>;

export const MirrorStatus = z.object({
  id: z.literal("mirror"),
  kind: MirrorKind,
  listName: z.string(),
  /** `unused`: nothing has needed mirroring yet, so the back end has not been tried. */
  state: z.enum(["off", "unused", "dry-run", "current", "behind", "failing"]),
  /** While failing: what is wrong, and how to fix it. */
  problem: z.object({ code: z.string(), message: z.string() }).nullable(),
  retryAt: Instant.nullable(),
});
export type MirrorStatus = z.infer<typeof MirrorStatus>;

export const TODO_STATE = {
  todos: z.array(TodoList),
  /** Always one member. */
  mirror: z.array(MirrorStatus),
};

export const TODO_ROUTES = {
  "GET /api/todos": {
    access: "view",
    lists: { field: "lists", collection: "todos" },
    reply: z.object({ lists: z.array(TodoList), mirror: MirrorStatus }),
  },
  /** Syncs now, even with no change or after a failure. The outcome follows on the link. */
  "POST /api/todos/mirror/retry": { access: "full", reply: MirrorStatus },
} as const satisfies RouteTable;
