import fuzzysort from "fuzzysort";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import type { Completion } from "../../../shared/sessions/steering/contract.ts";
import {
  COMMANDS_KEPT_MS,
  LIST_COMMANDS_MS,
  MAX_COMPLETIONS,
} from "../../../shared/sessions/steering/limits.ts";
import { type Command, LIST_COMMANDS, parseCommands } from "../../agents/claude/sessions/commands.ts";
import { accountEnvironment } from "../../agents/claude/settings/accounts.ts";
import { childEnvironment, findUserProgram } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";
import type { Core } from "../../transport/core.ts";
import type { Tracked } from "../sessions.ts";

const DESCRIPTION_CHARACTERS = 120;

async function listCommands(
  { config, log }: Core,
  { cwd, conversationId, account }: Tracked,
): Promise<Command[]> {
  const [name = "", ...args] = config.claudeCommand;
  // A headless run skips the trust dialog, and a session has a conversation only once it is past that.
  const program = conversationId && (await findUserProgram(name));
  if (!program) return parseCommands("");
  const env = { ...childEnvironment(), ...(account && accountEnvironment(account)) };
  const options = { cwd, env, input: LIST_COMMANDS.input, timeoutMs: LIST_COMMANDS_MS };
  const output = await run(program, [...args, ...LIST_COMMANDS.args], options).catch(({ code, signal }) => {
    log.warn({ code, signal, cwd }, "the commands could not be listed");
    return "";
  });
  return parseCommands(output);
}

/** Completes the name of a session's command. */
export function commandCompleter(core: Core): (session: Tracked, typed: string) => Promise<Completion[]> {
  const lists = new Map<Tracked, Promise<Command[]>>();
  return async (session, typed) => {
    const list = lists.get(session) ?? listCommands(core, session);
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
