import { readFileSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { AppError } from "../../shared/errors.ts";
import { findOption } from "../../shared/loop/baton.ts";
import type { Order } from "../../shared/loop/contract.ts";
import { MAX_ATTACHMENT_BYTES, MAX_TICKET_BYTES } from "../../shared/loop/limits.ts";
import { resolveTypedPath } from "../core/home.ts";
import { BATON_FILE, BUS, CONFIG_FILE, parseBaton, readBusFile, saveAttachment } from "../loop/bus.ts";
import { initBus } from "../loop/init.ts";
import { TURN_VARIABLE } from "../loop/turn-variable.ts";
import { callServer } from "./client.ts";
import { describeStatus, type LoopFlags, repoOf, unlessServerDown } from "./loop-reports.ts";
import { report } from "./output.ts";

const LOOKS_LIKE_FILE = /^\S+\.(md|txt)$/i;

/** The server checks this too, by the process. */
async function caller(options: LoopFlags): Promise<{ repo: string }> {
  if (process.env[TURN_VARIABLE]) throw new AppError("not_a_person");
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

export async function start(words: string[], options: LoopFlags & { file?: string }): Promise<void> {
  const typed = words.join(" ").trim();
  if (Boolean(typed) === Boolean(options.file))
    throw new AppError("bad_request", "Give one ticket: its text, or a file. See --help.");
  const isPath = sizeOfFile(typed) !== undefined || LOOKS_LIKE_FILE.test(typed);
  const file = options.file ?? (isPath ? typed : undefined);
  const bytes = file ? await readTicket(file) : undefined;
  if (bytes?.includes(0)) throw new AppError("bad_request", `${file} is not UTF-8 text. Save it as that.`);
  await give({ type: "start", ticket: bytes ? new TextDecoder().decode(bytes) : typed }, options);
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
