import type { Command } from "commander";
import { claudeCommands } from "./agents.ts";
import { type JsonFlag, jsonOption, report } from "./output.ts";

const ACTIONS = {
  install: "add pocketdeck's hooks to Claude Code's user settings",
  uninstall: "take them out again",
  status: "say whether they are installed and current",
} as const;

export function addHookCommands(program: Command): void {
  const hooks = program.command("hooks").description("install, uninstall or check the Claude Code hooks");
  for (const name of Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]) {
    hooks
      .command(name, { isDefault: name === "status" })
      .description(ACTIONS[name])
      .addOption(jsonOption())
      .action(async (options: JsonFlag) => {
        const { data, text } = await (await claudeCommands.hooks())[name]();
        report(options, data, text);
      });
  }
}
