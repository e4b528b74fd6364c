import { type Command, Option } from "commander";
import { type JsonFlag, jsonOption } from "./output.ts";
import type { LogFlags } from "./service-logs.ts";
import type { TunnelFlags } from "./tunnel-actions.ts";
import type { UninstallFlags } from "./uninstall.ts";

const SERVICE_ACTIONS = {
  install: "start pocketdeck now and at each login; where it runs already, restart it",
  uninstall: "stop it and take it out; tmux and sessions go on",
  status: "say whether it is installed and running",
} as const;

function addServiceCommands(program: Command): void {
  const service = program.command("service").description("run in the background, under launchd or systemd");
  for (const name of Object.keys(SERVICE_ACTIONS) as (keyof typeof SERVICE_ACTIONS)[]) {
    service
      .command(name, { isDefault: name === "status" })
      .description(SERVICE_ACTIONS[name])
      .addOption(jsonOption())
      .action(async (flags: JsonFlag) => (await import("./service-actions.ts"))[name](flags));
  }
  service
    .command("logs")
    .description("print the end of the service's and the server's logs")
    .option("-n, --lines <count>", "of each log", "40")
    .option("-f, --follow", "go on printing")
    .addOption(jsonOption().conflicts("follow"))
    .action(async (flags: LogFlags) => (await import("./service-logs.ts")).logs(flags));
}

function addTunnelCommands(program: Command): void {
  const tunnel = program.command("tunnel").description("keep one address for good");
  const ownDomain = ["hostname", "name", "tokenStdin", "overwriteDns"];
  tunnel
    .command("setup")
    .description("make or adopt a named Cloudflare tunnel, or use Tailscale; with no option, asks")
    .option("--hostname <name>", "under a domain of yours on Cloudflare, such as deck.example.com")
    .option("--name <name>", "the tunnel to make or adopt (default: pocketdeck-MACHINE)")
    .option("--overwrite-dns", "replace a DNS record that the host name already has")
    .option("--token-stdin", "read a dashboard tunnel's token from standard input, and do not log in")
    .addOption(new Option("--tailscale", "serve in your tailnet, with no domain").conflicts(ownDomain))
    .addOption(
      new Option("--funnel", "a public address from Tailscale, with no domain").conflicts([
        ...ownDomain,
        "tailscale",
      ]),
    )
    .addOption(jsonOption())
    .action(async (flags: TunnelFlags) => (await import("./tunnel-actions.ts")).setup(flags));
  tunnel
    .command("status", { isDefault: true })
    .description("say which address is used, and whether it is up")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag) => (await import("./tunnel-actions.ts")).status(flags));
}

export function addHostCommands(program: Command): void {
  program
    .command("setup")
    .description("go through hooks, address, service, todos and pairing; asks before each change")
    .action(async () => {
      (await import("./requirements.ts")).checkRequirements();
      await (await import("./setup.ts")).setup();
    });
  addTunnelCommands(program);
  addServiceCommands(program);
  program
    .command("doctor")
    .description("check each link from hook to phone; exits with 1 if one has failed")
    .option("--push", "also send a test notification to each device")
    .option("--json", "print JSON with no name, path or address in it, for a bug report")
    .action(async (flags: JsonFlag & { push?: boolean }) => (await import("./doctor.ts")).doctor(flags));
  program
    .command("selftest")
    .description("try the main job with this machine's programs, in a scratch home and with no account")
    .option("--agent <name>", "only with this agent, not with each that is installed")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag & { agent?: string }) => {
      await (await import("./selftest.ts")).selftest(flags);
    });
  program
    .command("uninstall")
    .description("take back all that setup did, and keep the data")
    .option("--delete-data", "also delete the data folder: paired devices, history and settings")
    .option("-y, --yes", "do not ask first")
    .addOption(jsonOption())
    .action(async (flags: UninstallFlags) => (await import("./uninstall.ts")).uninstall(flags));
}
