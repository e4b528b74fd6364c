import type { Command } from "commander";
import type { LinkFlags } from "./machine-actions.ts";
import { type JsonFlag, jsonOption } from "./output.ts";

const actions = () => import("./machine-actions.ts");
const bridge = () => import("./machine-bridge.ts");

export function addMachineCommands(program: Command): void {
  const machine = program.command("machine").description("show the sessions of several machines in one app");

  machine
    .command("add")
    .description("show another machine here, over ssh")
    .argument("<host>", "as `ssh` takes it")
    .option("--name <name>", "what to call it (default: from the host)")
    .addOption(jsonOption())
    .action(async (host: string, flags: LinkFlags) => (await actions()).add(host, flags));

  machine
    .command("join")
    .description("show this machine at a home that cannot reach it, over ssh")
    .argument("<host>", "the home, as `ssh` takes it")
    .option("--name <name>", "what the home calls this machine (default: its host name)")
    .addOption(jsonOption())
    .action(async (host: string, flags: LinkFlags) => (await actions()).join(host, flags));

  machine
    .command("ls")
    .description("list the machines, or this machine's home, with state and delay")
    .addOption(jsonOption())
    .action(async (flags: JsonFlag) => (await actions()).list(flags));

  machine
    .command("remove")
    .description("end the link to a machine, or to this machine's home")
    .argument("<name>", "as `machine ls` shows it")
    .addOption(jsonOption())
    .action(async (name: string, flags: JsonFlag) => (await actions()).remove(name, flags));

  machine
    .command("accept-home")
    .description("what `add` runs over ssh: let the caller be this machine's home")
    .action(async () => (await bridge()).bridge("home"));

  machine
    .command("accept-machine")
    .description("what `join` runs over ssh: let the caller be a machine of this home, and nothing more")
    .argument("[name]", "in a forced command: the one machine that the key may be")
    .action(async (name?: string) => (await bridge()).bridge("machine", name));
}
