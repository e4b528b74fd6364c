import type { Machine } from "../../shared/machines/contract.ts";
import { keyOptionsFor } from "../../shared/machines/far-command.ts";
import { formatDuration } from "../../shared/platform/duration.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, report, table } from "./output.ts";

export interface LinkFlags extends JsonFlag {
  name?: string;
}

export async function add(host: string, flags: LinkFlags): Promise<void> {
  const reply = await callServer("POST /local/machines", { body: { host, name: flags.name } });
  const { name, delayMs } = reply.machine;
  report(flags, reply, `Added ${name}, ${delayMs} ms away. Its sessions now show on this machine's devices.`);
}

export async function join(host: string, flags: LinkFlags): Promise<void> {
  const reply = await callServer("POST /local/machines/home", { body: { host, name: flags.name } });
  const { machine, name, restricted } = reply;
  const lines = [
    `Joined ${machine.name} as ${name}, ${machine.delayMs} ms away. Its devices now show the sessions here.`,
  ];
  if (!restricted) {
    lines.push(
      `The ssh key that was used has a shell on ${machine.name}, so whoever breaks in here has one too.`,
      "Give the link a key of its own, and put this before it in ~/.ssh/authorized_keys there:",
      `  ${keyOptionsFor(name)}`,
    );
  }
  report(flags, reply, lines.join("\n"));
}

function row({ name, state, since, delayMs, host }: Machine, isHome: boolean): string[] {
  return [
    isHome ? `${name} (home)` : name,
    state === "down" ? `down for ${formatDuration(Date.now() - since)}` : state,
    delayMs === null ? "-" : `${delayMs} ms`,
    host ? `ssh ${host}` : "ssh from there",
  ];
}

export async function list(flags: JsonFlag): Promise<void> {
  const reply = await callServer("GET /local/machines");
  const all = reply.home ? [reply.home] : reply.machines;
  const rows = table([["NAME", "STATE", "DELAY", "LINK"], ...all.map((one) => row(one, one === reply.home))]);
  const problems = all.flatMap(({ name, problem }) => (problem ? `\n\n${name}: ${problem.message}` : []));
  const none = "No other machine is linked. Add one with `pocketdeck machine add HOST`.";
  report(flags, reply, all.length ? rows + problems.join("") : none);
}

export async function remove(name: string, flags: JsonFlag): Promise<void> {
  const reply = await callServer("DELETE /local/machines/:name", { params: { name: name.trim() || " " } });
  const { machine, told } = reply;
  const lines = [`Removed ${machine.name}. Each machine goes on alone.`];
  if (!told)
    lines.push("It could not be told. Remove the link there too: `pocketdeck machine ls` shows its name.");
  if (!machine.host)
    lines.push("Its ssh key can still link to this machine. Delete that from ~/.ssh/authorized_keys.");
  report(flags, reply, lines.join("\n"));
}
