import { readFileSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { AppError } from "../../shared/errors.ts";
import { findOption } from "../../shared/loop/baton.ts";
import type { Order } from "../../shared/loop/contract.ts";
import { MAX_ATTACHMENT_BYTES, MAX_TICKET_BYTES } from "../../shared/loop/limits.ts";
import { folded } from "../../shared/platform/folded.ts";
import { oneLine } from "../../shared/platform/visible-text.ts";
import {
  BATON_FILE,
  BUS,
  CONFIG_FILE,
  decodeText,
  parseBaton,
  readBusFile,
  saveAttachment,
} from "../loop/bus.ts";
import { ROLE_KEYS } from "../loop/config.ts";
import { initBus } from "../loop/init.ts";
import { RUN_VARIABLE } from "../loop/run-variable.ts";
import { resolveTypedPath } from "../platform/home.ts";
import { callServer } from "./client.ts";
import {
  describePlayers,
  describeStatus,
  history,
  type LoopFlags,
  repoOf,
  unlessServerDown,
} from "./loop-reports.ts";
import { report } from "./output.ts";

const LOOKS_LIKE_FILE = /^\S+\.(md|txt)$/i;

/** The server checks this too, by the process. */
async function caller(options: LoopFlags): Promise<{ repo: string }> {
  if (process.env[RUN_VARIABLE]) throw new AppError("not_a_person");
  return { repo: await repoOf(options) };
}

function sizeOfFile(typed: string): number | undefined {
  try {
    const stats = statSync(resolveTypedPath(typed));
    return stats.isFile() ? stats.size : undefined;
  } catch {
    // Also a ticket's text that is too long to be a path.
    return undefined;
  }
}

function readFile(typed: string, maxBytes: number): Buffer {
  const size = sizeOfFile(typed);
  if (size === undefined) throw new AppError("bad_request", `There is no file ${typed}. Check the path.`);
  if (size > maxBytes)
    throw new AppError("too_large", `${typed} is larger than ${Math.floor(maxBytes / 1024)} KB. Shorten it.`);
  return readFileSync(resolveTypedPath(typed));
}

async function readTicket(file: string): Promise<Buffer> {
  return file === "-" ? buffer(process.stdin) : readFile(file, MAX_TICKET_BYTES);
}

export async function init(options: LoopFlags): Promise<void> {
  const body = await caller(options);
  const created = initBus(body.repo).map((path) => `${BUS}/${path}`);
  await unlessServerDown(callServer("POST /local/loops", { body }));
  const done = created.length
    ? `Wrote ${created.join(", ")}.`
    : `${BUS} is already set up, and was left as it is.`;
  const next = `Put your build and test commands in ${BUS}/${CONFIG_FILE}, then run \`pocketdeck loop start\` with a ticket.`;
  report(options, { repo: body.repo, created }, `${done}\n${next}`);
}

export async function give(order: Order, options: LoopFlags): Promise<void> {
  const reply = await callServer("POST /local/loops/orders", { body: { ...(await caller(options)), order } });
  report(options, reply, describeStatus(reply.loop));
}

export async function assign(
  typed: string,
  agent: string,
  options: LoopFlags & { model?: string },
): Promise<void> {
  const role = (["design", "impl"] as const).find((one) =>
    [one, ROLE_KEYS[one]].some((name) => name === folded(typed)),
  );
  if (!role)
    throw new AppError("bad_request", `"${oneLine(typed, 40)}" is no role. Use designer or implementer.`);
  const order = { type: "assign", role, agent, model: options.model } as const;
  await callServer("POST /local/loops/orders", { body: { ...(await caller(options)), order } });
  const { players } = await history(options);
  report(options, { players }, describePlayers(players));
}

export async function start(words: string[], options: LoopFlags & { file?: string }): Promise<void> {
  const typed = words.join(" ").trim();
  if (Boolean(typed) === Boolean(options.file))
    throw new AppError("bad_request", "Give one ticket: its text, or a file. See --help.");
  const isPath = sizeOfFile(typed) !== undefined || LOOKS_LIKE_FILE.test(typed);
  const file = options.file ?? (isPath ? typed : undefined);
  const bytes = file ? await readTicket(file) : undefined;
  const name = file && file !== "-" ? file : "The ticket";
  const ticket = bytes ? decodeText(bytes, name, "bad_request") : typed;
  // UTF-16 can be valid UTF-8, and Node has already replaced what it could not decode in an argument.
  if (ticket.includes(bytes ? "\0" : "\uFFFD"))
    throw new AppError("bad_request", `${name} is not UTF-8 text. Save it as UTF-8.`);
  await changeTicket({ type: "start", ticket }, options);
}

export async function changeTicket(order: Order, options: LoopFlags): Promise<void> {
  const { repo } = await caller(options);
  const { ticket, state } = parseBaton(readBusFile(repo, BATON_FILE));
  await give(order, options);
  if (ticket && state !== "done")
    console.error(
      `${ticket} is unfinished, and was put aside. Get it back with: pocketdeck loop reopen ${ticket}`,
    );
}

export async function withdraw(typed: string, options: LoopFlags): Promise<void> {
  const { repo } = await caller(options);
  const finding = parseBaton(readBusFile(repo, BATON_FILE)).findings[Number(typed) - 1];
  if (!finding)
    throw new AppError("bad_request", `There is no finding ${typed}. See \`pocketdeck loop status\`.`);
  await give({ type: "withdraw", finding }, options);
}

export async function release(
  words: string[],
  options: LoopFlags & { note?: string; attach?: string[] },
): Promise<void> {
  const from = await caller(options);
  const baton = parseBaton(readBusFile(from.repo, BATON_FILE));
  const typed = words.join(" ");
  const { gate } = baton;
  const chosen = gate && (findOption(gate, typed) ?? gate.options[Number(typed) - 1]);
  const contents = (options.attach ?? []).map(
    (name) => [name, readFile(name, MAX_ATTACHMENT_BYTES)] as const,
  );
  const files = chosen
    ? contents.map(([name, content]) => saveAttachment(from.repo, baton, name, content))
    : [];
  const body = { ...from, option: chosen?.label ?? typed, message: options.note, files };
  const reply = await callServer("POST /local/loops/release", { body });
  report(options, reply, describeStatus(reply.loop));
}
