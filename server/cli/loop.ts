import { type Command, Option } from "commander";
import { jsonOption } from "./output.ts";

const acting = () => import("./loop-actions.ts");
const hooks = () => import("./loop-hooks.ts");
const reporting = () => import("./loop-reports.ts");

export function addLoopCommands(program: Command): void {
  const loop = program
    .command("loop")
    .description("let a designer and an implementer take turns at a ticket");
  const command = (name: string, description: string): Command =>
    loop
      .command(name)
      .description(description)
      .addOption(new Option("-C, --repo <folder>", "the repo").default(".", "here"))
      .addOption(jsonOption());

  command("init", "write _bus/ with the baton, a config and the roles' prompts").action(async (options) =>
    (await acting()).init(options),
  );
  command("assign", "choose the agent that plays a role, from its next run on")
    .argument("<role>", "designer or implementer")
    .argument("<agent>", "claude or codex")
    .option("--model <name>", "its model, if not the agent's default")
    .action(async (role, agent, options) => (await acting()).assign(role, agent, options));
  command("start", "hand a ticket to the designer")
    .argument("[ticket...]", "its text, or the path of a file")
    .option("-f, --file <path>", "read the ticket from a file, or with - from standard input")
    .action(async (words, options) => (await acting()).start(words, options));
  command("status", "show who holds the baton, and any gate")
    .option("-a, --all", "every loop that the server runs")
    .action(async (options) => (await reporting()).status(options));
  for (const [type, description] of [
    ["pause", "let the running role finish, and start no other"],
    ["resume", "carry on after pause or stop, or cut a rest short"],
    ["stop", "end the running role and all its processes, or drop the gate, and take the baton"],
  ] as const) {
    command(type, description).action(async (options) => (await acting()).give({ type }, options));
  }
  command("release", "answer the open gate")
    .argument("<option...>", "its label or its number, as status shows them")
    .option("-m, --note <text>", "a note for the next run, or with Fail what you found")
    .option("--attach <files...>", "photos or logs")
    .action(async (words, options) => (await acting()).release(words, options));
  command("withdraw", "take back a finding, so that it is no longer an acceptance criterion")
    .argument("<finding>", "its number, as status shows it")
    .action(async (typed, options) => (await acting()).withdraw(typed, options));
  command("reopen", "go back to a ticket that was left unfinished")
    .argument("<ticket>", "its name in _bus/tickets")
    .action(async (name, options) => (await acting()).changeTicket({ type: "reopen", name }, options));
  command("log", "list the runs with their refused tool calls, or show the output of one")
    .argument("[run]", "a run's id, or the start of it")
    .option("-f, --follow", "show the newest run's output as it comes")
    .action(async (run, options) => (await reporting()).log(run, options));
  command("usage", "show the ledger, and the quota's windows").action(async (options) =>
    (await reporting()).usage(options),
  );
  loop.command("rewrite <file>", { hidden: true }).action(async (file) => (await hooks()).rewrite(file));
  loop.command("check-call <file>", { hidden: true }).action(async (file) => (await hooks()).checkCall(file));
}
