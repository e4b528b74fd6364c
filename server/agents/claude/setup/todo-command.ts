import { AppError } from "../../../../shared/errors.ts";
import { createDataFolder, dataFolder } from "../../../platform/home.ts";
import { findProgram } from "../../../platform/programs.ts";
import { setUpTodos, type TodoSetup, type TodoSource, todoSetupStatus, undoTodoSetup } from "./todo-setup.ts";

/** `canAsk`: a person is at a terminal, and no script reads the output. */
type Flags = Partial<Record<TodoSource | "undo" | "dryRun" | "canAsk", boolean>>;

const OFFERS: Record<TodoSource, string> = {
  tools: "Turn Claude Code's own todo tools on",
  rule: "Add a short rule to your CLAUDE.md, and allow the `pocketdeck todo` commands that it needs",
};
const SOURCES = Object.keys(OFFERS) as TodoSource[];

/** Asks at a terminal. Undefined if the person wants neither. */
export async function askTodoSource(): Promise<TodoSource | undefined> {
  const { isCancel, select } = await import("@clack/prompts");
  const offers = SOURCES.map((value) => ({ value, label: OFFERS[value] }));
  const answer = await select<TodoSource | "">({
    message: "How should Claude Code keep its todos?",
    options: [...offers, { value: "", label: "Leave it as it is" }],
  });
  return isCancel(answer) ? undefined : answer || undefined;
}

function describe({ tools, rule, settingsPath, instructionsPath }: TodoSetup): string {
  if (!tools && !rule) {
    const offers = SOURCES.map(
      (source) => `  pocketdeck todo setup --${source.padEnd(5)}  ${OFFERS[source]}`,
    );
    return ["Claude Code is not set up to keep todos. Choose one:", ...offers].join("\n");
  }
  const lines = [
    tools && `Claude Code's todo tools are on, in ${settingsPath}.`,
    rule && `The rule is in ${instructionsPath}, and its permission in ${settingsPath}.`,
    rule &&
      !findProgram("pocketdeck") &&
      "`pocketdeck` is not on the PATH, where Claude Code will look. Put it there.",
    "This holds for new sessions. `pocketdeck todo setup --undo` takes it back.",
  ];
  return lines.filter(Boolean).join("\n");
}

export async function setup(flags: Flags): Promise<{ data: object; text: string }> {
  let sources = SOURCES.filter((source) => flags[source]);
  if (flags.undo && sources.length)
    throw new AppError("bad_request", "--undo takes back both. Give it alone.");
  if (!flags.undo && !sources.length && flags.canAsk) {
    const chosen = await askTodoSource();
    sources = chosen ? [chosen] : [];
  }
  if (flags.dryRun) {
    const status = todoSetupStatus();
    const changes = flags.undo
      ? SOURCES.filter((source) => status[source]).map((source) => `Would undo: ${OFFERS[source]}`)
      : sources.filter((source) => !status[source]).map((source) => `Would do: ${OFFERS[source]}`);
    return {
      data: { ...status, dryRun: true, changes },
      text: changes.join("\n") || "Nothing would change.",
    };
  }
  if (flags.undo) {
    const changed = undoTodoSetup(dataFolder());
    const text = changed
      ? "Took back what `pocketdeck todo setup` added."
      : "There was nothing to take back.";
    return { data: { ...todoSetupStatus(), changed }, text };
  }
  const changed = sources.map((source) => setUpTodos(createDataFolder(), source)).includes(true);
  const status = todoSetupStatus();
  return { data: { ...status, changed }, text: describe(status) };
}
