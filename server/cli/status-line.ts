import type { Command } from "commander";
import { createDataFolder, dataFolder } from "../platform/home.ts";
import { claudeCommands } from "./agents.ts";
import { type JsonFlag, jsonOption, report } from "./output.ts";

const ACTIONS = {
  install: "read the status line's input; your own status line stays as it is",
  uninstall: "stop reading it",
  status: "say whether it is read",
};

export function addStatusLineCommands(program: Command): void {
  const parent = program.command("status-line").description("show each session's cost while it runs");
  for (const [name, description] of Object.entries(ACTIONS)) {
    parent
      .command(name, { isDefault: name === "status" })
      .description(description)
      .addOption(jsonOption())
      .action(async (options: JsonFlag) => {
        const { readsStatusLine, setStatusLine } = await claudeCommands.statusLine();
        const wanted = name === "install";
        const changed =
          name !== "status" && setStatusLine(wanted ? createDataFolder() : dataFolder(), wanted);
        const installed = readsStatusLine();
        const text = installed
          ? "pocketdeck reads the cost from Claude Code's status line."
          : "pocketdeck does not read the status line. To start, run `pocketdeck status-line install`.";
        report(options, { installed, changed }, text);
      });
  }
}
