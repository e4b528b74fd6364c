import { Command } from "commander";
import { AppError } from "../../shared/errors.ts";
import { VERSION } from "../platform/package.ts";
import { addAccessCommands } from "./access.ts";
import { addDeviceCommands } from "./devices.ts";
import { fail } from "./fail.ts";
import { addHookCommands } from "./hooks.ts";
import { addHostCommands } from "./host.ts";
import { addLoopCommands } from "./loop.ts";
import { addMachineCommands } from "./machine.ts";
import { addSessionCommands } from "./sessions.ts";
import { addShellCommands } from "./shell.ts";
import { addStatusLineCommands } from "./status-line.ts";
import { addTodoCommands } from "./todo.ts";
import { addUpCommand } from "./up.ts";

function failOnUsage(text: string): never {
  const [problem = "", ...hints] = text
    .replace(/^error: /, "")
    .trim()
    .split("\n");
  fail(new AppError("bad_request", [problem.replace(/\.?$/, "."), ...hints, "See --help."].join(" ")));
}

// Every command pays for what these modules import: anything heavy is imported inside its action.
export const program = new Command("pocketdeck")
  .description("See every Claude Code and Codex session, and answer the one that waits, from your phone.")
  .version(VERSION)
  .configureOutput({ outputError: failOnUsage })
  .enablePositionalOptions();

addUpCommand(program);
addDeviceCommands(program);
addSessionCommands(program);
addHookCommands(program);
addShellCommands(program);
addStatusLineCommands(program);

addLoopCommands(program);

addTodoCommands(program);

addAccessCommands(program);

addMachineCommands(program);

addHostCommands(program);
