import type { Command } from "commander";

export function addTodoCommands(_program: Command): void {}
