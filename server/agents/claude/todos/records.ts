import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { z } from "zod";
import { TodoStatus } from "../../../../shared/todos/contract.ts";
import { parseJson } from "../../../platform/json.ts";
import type { TodoStep } from "../../session.ts";
import { knownAccounts } from "../settings/accounts.ts";
import { findTranscript } from "../transcript/summary.ts";

/** A list as Claude Code itself recorded it. */
export interface TodoRecord {
  steps: TodoStep[];
  at: number;
}

// About a full context window. A list last written before that is not the current plan.
const TRANSCRIPT_TAIL_BYTES = 4 * 1024 * 1024;

export const WrittenTodos = z.array(
  z
    .object({ content: z.string(), status: TodoStatus })
    .transform(({ content, status }): TodoStep => ({ text: content, status })),
);

const Task = z
  .object({ id: z.string(), subject: z.string(), status: TodoStatus })
  .transform(({ id, subject, status }): TodoStep => ({ ref: id, text: subject, status }));

const TodoWriteResult = z
  .object({
    timestamp: z.iso.datetime(),
    isSidechain: z.literal(false).optional(),
    toolUseResult: z.object({ newTodos: WrittenTodos }),
  })
  .transform(({ timestamp, toolUseResult }) => ({
    steps: toolUseResult.newTodos,
    at: Date.parse(timestamp),
  }));

/** The files of TaskCreate and TaskUpdate. Undefined with none, or while one is being changed. */
export function readTasks(conversationId: string): TodoRecord | undefined {
  const folder = knownAccounts()
    .map((account) => join(account, "tasks", conversationId))
    .find(existsSync);
  if (!folder) return undefined;
  try {
    const paths = readdirSync(folder)
      .filter((name) => /^\d+\.json$/.test(name))
      .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
      .map((name) => join(folder, name));
    const steps = paths.map((path) => Task.parse(JSON.parse(readFileSync(path, "utf8"))));
    const at = Math.floor(Math.max(...[folder, ...paths].map((path) => statSync(path).mtimeMs)));
    return steps.length ? { steps, at } : undefined;
  } catch {
    return undefined;
  }
}

async function readLastTodoWrite(transcript: string): Promise<TodoRecord | undefined> {
  const start = Math.max(0, statSync(transcript).size - TRANSCRIPT_TAIL_BYTES);
  let last: TodoRecord | undefined;
  for await (const line of createInterface(createReadStream(transcript, { start }))) {
    if (line.includes('"newTodos"')) last = parseJson(line, TodoWriteResult) ?? last;
  }
  return last;
}

/** What either tool last left on disk, for todos that were made while no hook was heard. */
export async function recoverTodos(conversationId: string): Promise<TodoRecord | undefined> {
  const transcript = findTranscript(conversationId);
  const written = transcript ? await readLastTodoWrite(transcript) : undefined;
  const tasks = readTasks(conversationId);
  return (tasks?.at ?? 0) > (written?.at ?? 0) ? tasks : written;
}
