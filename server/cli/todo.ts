import type { Command } from "commander";
import { AppError } from "../../shared/errors.ts";
import { DEFAULT_PRUNE_HOURS, MAX_TODO_CHARACTERS, MAX_TODOS } from "../../shared/todos/limits.ts";
import { dryRunFromEnvironment } from "../todos/environment.ts";
import { claudeCommands } from "./agents.ts";
import { jsonOption, report } from "./output.ts";
import type { TodoFlags } from "./report.ts";

const actions = (): Promise<typeof import("./todo-actions.ts")> => import("./todo-actions.ts");

/** "--force is ignored" is a todo, but "--dryrun" is a slip, unless it follows `--`. */
function withoutSlips(texts: string[]): string[] {
  const { argv } = process;
  const typed = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const slip = texts.find((text) => /^--?[a-z][\w=-]*$/i.test(text) && typed.includes(text));
  if (!slip) return texts;
  throw new AppError("bad_request", `There is no option ${slip}. If it is a todo, put -- before the todos.`);
}

export function addTodoCommands(program: Command): void {
  const todo = program
    .command("todo")
    .description("keep a session's todo list, shown in the app and in Reminders")
    .option("--session <id>", "whose list (default: CLAUDE_CODE_SESSION_ID)")
    .option("--dry-run", "print what would change, and change nothing (or CC_TODO_DRYRUN=1)")
    .addOption(jsonOption())
    // These options may stand before or after the command's name.
    .enablePositionalOptions(false)
    .configureHelp({ showGlobalOptions: true });
  const flags = (): TodoFlags => todo.opts();

  todo
    .command("set")
    .description("replace the list; a todo whose text is unchanged keeps its state")
    .argument(
      "<text...>",
      `up to ${MAX_TODOS}, of ${MAX_TODO_CHARACTERS} characters each; after -- if one reads as an option`,
    )
    .allowUnknownOption()
    .action(async (texts: string[]) => (await actions()).set(withoutSlips(texts), flags()));
  todo
    .command("doing")
    .description("make one todo the only one in progress")
    .argument("<n>", "its number, from 1")
    .action(async (n: string) => (await actions()).doing(n, flags()));
  todo
    .command("done")
    .description("mark todos as completed")
    .argument("<n...>", "their numbers, from 1")
    .action(async (numbers: string[]) => (await actions()).done(numbers, flags()));
  todo
    .command("show")
    .description("print the list")
    .action(async () => (await actions()).show(flags()));
  todo
    .command("clear")
    .description("empty the list")
    .action(async () => (await actions()).clear(flags()));
  todo
    .command("session-end")
    .description("take an ended session's list away; reads a hook's payload from standard input")
    .action(async () => (await actions()).sessionEnd(flags()));
  todo
    .command("prune")
    .description("remove what dead sessions left, and spare live ones however old")
    .argument("[hours]", "how long unchanged", String(DEFAULT_PRUNE_HOURS))
    .action(async (hours: string) => (await import("./todo-prune.ts")).prune(hours, flags()));
  todo
    .command("setup")
    .description("have Claude Code keep todos; with no option, asks how")
    .option("--tools", "turn Claude Code's own todo tools on")
    .option("--rule", "add a rule to your CLAUDE.md, and allow the commands that it names")
    .option("--undo", "take both back")
    .action(async (own: { tools?: boolean; rule?: boolean; undo?: boolean }) => {
      const { setup } = await claudeCommands.todoSetup();
      const dryRun = flags().dryRun || dryRunFromEnvironment();
      const { data, text } = await setup({ ...own, dryRun, canAsk: !flags().json && process.stdin.isTTY });
      report(flags(), data, text);
    });
}
