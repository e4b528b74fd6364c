import type { TodoList } from "../../../shared/todos/contract.ts";
import { live } from "../../client/store.ts";

/** The newest, should a person have made one beside the agent's. */
export function listOf(sessionId: string | null): TodoList | undefined {
  const lists = sessionId ? live.todos.filter((list) => list.sessionId === sessionId) : [];
  return lists.sort((a, b) => b.updatedAt - a.updatedAt)[0];
}
