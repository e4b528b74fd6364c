import { z } from "zod";
import type { ProcessTable } from "../../../platform/processes.ts";
import type { HookEvent } from "../hooks/events.ts";

const Task = z.object({ type: z.string().catch(""), description: z.string().catch("A background task") });
const Stop = z.object({
  background_tasks: z.array(Task).catch([]),
  session_crons: z.array(z.unknown()).catch([]),
});

/** What a turn's end left going inside Claude Code's own process: subagents, scheduled prompts. */
export function tasksWithin({ payload }: HookEvent): string[] {
  const stop = Stop.safeParse(payload).data;
  const tasks = stop?.background_tasks.filter(({ type }) => type !== "shell") ?? [];
  const scheduled = stop?.session_crons.length ? ["Its scheduled prompts"] : [];
  return [...tasks.map(({ description }) => description), ...scheduled];
}

/** The commands that the Claude Code at `pid` has running, as the agent wrote them. */
export function runningCommands(processes: ProcessTable, pid: number): string[] {
  return [...processes.values()]
    .filter(({ parent, command }) => parent === pid && /shell-snapshots|&& pwd -P/.test(command))
    .map(({ command }) => {
      const quoted = /&& eval (.*?)(?: \\?< \/dev\/null)? && pwd -P/.exec(command)?.[1];
      return quoted?.replace(/^'(.*)'$/, "$1").replaceAll(`'"'"'`, "'") ?? "A background command";
    });
}
