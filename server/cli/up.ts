import { type Command, Option } from "commander";
import { DEFAULT_PORT } from "../../shared/platform/limits.ts";
import type { UpFlags } from "./up-config.ts";

export function addUpCommand(program: Command): void {
  program
    .command("up")
    .description("serve in the foreground")
    .option("--port <port>", `port on 127.0.0.1 (default: ${DEFAULT_PORT})`)
    .option("--tunnel <kind>", "none, quick, named, tailscale or funnel (default: none)")
    .option("--public-url <url>", "the address of a proxy of your own")
    .addOption(new Option("--service", "as the service does: quietly, and mending what it can").hideHelp())
    .action(async ({ service = false, ...flags }: UpFlags & { service?: boolean }) => {
      // First: importing the server would trip over a broken native module, and name no fix.
      (await import("./requirements.ts")).checkRequirements({ repair: service });
      await (await import("./serve.ts")).serve(flags, service);
    });
}
