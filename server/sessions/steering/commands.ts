import fuzzysort from "fuzzysort";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import type { Completion } from "../../../shared/sessions/steering/contract.ts";
import { COMMANDS_KEPT_MS, MAX_COMPLETIONS } from "../../../shared/sessions/steering/limits.ts";
import type { Completions, SlashCommand } from "../../agents/agent.ts";
import type { ListedSession } from "../sessions.ts";

const DESCRIPTION_CHARACTERS = 120;

/** Completes the name of a session's command. */
export function commandCompleter(): (
  source: Completions,
  session: ListedSession,
  typed: string,
) => Promise<Completion[]> {
  const lists = new Map<ListedSession, Promise<SlashCommand[]>>();
  return async (source, session, typed) => {
    const list = lists.get(session) ?? source.commands(session);
    if (!lists.has(session)) setTimeout(() => lists.delete(session), COMMANDS_KEPT_MS).unref();
    lists.set(session, list);
    const commands = await list;
    const found = typed ? fuzzysort.go(typed, commands, { key: "name" }).map(({ obj }) => obj) : commands;
    return found.slice(0, MAX_COMPLETIONS).map(({ name, description }) => ({
      text: `/${name} `,
      label: `/${name}`,
      description: oneLine(description, DESCRIPTION_CHARACTERS),
    }));
  };
}
