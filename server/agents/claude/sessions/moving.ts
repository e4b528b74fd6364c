import { existsSync } from "node:fs";
import type { Moving } from "../../agent.ts";
import type { AgentSession } from "../../session.ts";
import type { HookIntake } from "../hooks/intake.ts";
import { readScreen } from "../screen/screen.ts";
import { resumeArguments } from "../transcript/files.ts";
import { lastChoices } from "../transcript/last-choices.ts";
import { findTranscript } from "../transcript/summary.ts";
import { runningCommands, tasksWithin } from "./background-tasks.ts";
import { choicesIn, lastingArguments, savesConversation } from "./launch-arguments.ts";
import type { SessionFiles } from "./session-files.ts";

export function createMoving(hooks: HookIntake, files: SessionFiles): Moving {
  const tasks = new WeakMap<AgentSession, string[]>();
  hooks.on("event", (event, session) => {
    if (session && event.happening.type === "stopped") tasks.set(session, tasksWithin(event));
  });
  return {
    savesConversation,
    takesPrompts: (screen) => readScreen(screen).showing === "prompt",
    // The job's process would outlive the one in the terminal, and go on writing.
    obstacle: ({ process }) =>
      files.latest.get(process?.pid ?? 0)?.workerPid
        ? "Claude Code has moved this conversation to a background agent. Answer it in its terminal."
        : undefined,
    runningWork: (session, processes) => [
      ...(session.process ? runningCommands(processes, session.process.pid) : []),
      ...(tasks.get(session) ?? []),
    ],
    async restart(session, { args, startedAt }) {
      tasks.delete(session);
      const { conversationId: id } = session;
      const path = id && (session.transcriptPath ?? findTranscript(id));
      // A conversation in which nothing was said has no transcript, and starts afresh.
      const saved = id && path && existsSync(path) ? { id, ...(await lastChoices(path, startedAt)) } : null;
      const given = choicesIn(args);
      return {
        args: [...lastingArguments(args), ...(saved ? resumeArguments(saved.id) : [])],
        model: saved?.model ?? given.model,
        mode: saved?.mode ?? session.mode ?? given.mode,
      };
    },
  };
}
