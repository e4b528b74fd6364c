import type { Command } from "commander";
import { type JsonFlag, jsonOption } from "./output.ts";

const actions = () => import("./shell-actions.ts");

export function addShellCommands(program: Command): void {
  const shell = program
    .command("shell")
    .description("make a plain `claude` start in tmux, where it can be answered");
  shell
    .command("install")
    .description("add a function `claude` to your shell's start file")
    .argument("[shells...]", "zsh, bash or fish (default: those that you use)")
    .addOption(jsonOption())
    .action(async (names: string[], flags: JsonFlag) => (await actions()).install(names, flags));
  shell
    .command("uninstall")
    .description("take it out again")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag) => (await actions()).uninstall(flags));
  shell
    .command("status", { isDefault: true })
    .description("say whether it is installed and current")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag) => (await actions()).status(flags));
}
