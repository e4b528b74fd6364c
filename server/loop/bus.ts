// The `_bus` folder of a repo: where each file lies, and how it is read and written.
import { mkdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { z } from "zod";
import { AppError, type ErrorCode } from "../../shared/errors.ts";
import { Baton } from "../../shared/loop/baton.ts";
import { MAX_BUS_FILE_BYTES } from "../../shared/loop/limits.ts";
import { readTextIfExists } from "../core/files.ts";
import { newId } from "../core/ids.ts";
import { parseJsonc } from "../core/jsonc.ts";

export const BUS = "_bus";
export const BATON_FILE = "state.json";
export const CONFIG_FILE = "config.jsonc";
export const PROMPT_FILES = { design: "prompts/designer.md", impl: "prompts/implementer.md" } as const;
export const ROUND_DOCUMENTS = [
  "instruction.md",
  "report.md",
  "recount.md",
  "review.md",
  "gates.md",
] as const;

export type Place = Pick<Baton, "ticket" | "round">;

export function ticketFile({ ticket }: Place): string {
  return `tickets/${ticket}/ticket.md`;
}

export function roundFile({ ticket, round }: Place, name: string): string {
  return `tickets/${ticket}/round-${round}/${name}`;
}

export function busPath(repo: string, path: string): string {
  return join(repo, BUS, path);
}

export function readBusFile(repo: string, path: string): string | null {
  const stats = statSync(busPath(repo, path), { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MAX_BUS_FILE_BYTES)) {
    const expected = `a file of at most ${MAX_BUS_FILE_BYTES / 2 ** 20} MB`;
    throw new AppError("bad_loop_file", `${BUS}/${path} is not ${expected}. Replace it.`);
  }
  return readTextIfExists(busPath(repo, path)) ?? null;
}

/** Null deletes it. */
export function writeBusFile(repo: string, path: string, content: string | Buffer | null): void {
  const file = busPath(repo, path);
  mkdirSync(dirname(file), { recursive: true });
  if (content === null) rmSync(file, { force: true });
  else writeFileAtomic.sync(file, content);
}

export function parseBusFile<Schema extends z.ZodType>(
  file: { path: string; text: string },
  schema: Schema,
  code: ErrorCode,
): z.output<Schema> {
  const path = `${BUS}/${file.path}`;
  try {
    return parseJsonc({ path, text: file.text }, schema, code);
  } catch (error) {
    throw error instanceof RangeError ? new AppError(code, `${path} is nested too deeply. Fix it.`) : error;
  }
}

export function parseBaton(text: string | null): Baton {
  if (text !== null) return parseBusFile({ path: BATON_FILE, text }, Baton, "bad_baton");
  throw new AppError("unknown_loop", `${BUS}/${BATON_FILE} is missing. Run \`pocketdeck loop init\`.`);
}

export function formatBaton(baton: Baton): string {
  return `${JSON.stringify(Baton.parse(baton), null, 2)}\n`;
}

/** Any text as one part of a path. */
export function safeName(text: string): string {
  return text
    .normalize()
    .replace(/[^\p{L}\p{N}._]+/gu, "-")
    .replace(/^[-._]+|-+$/g, "");
}

/** Keeps a person's photo or log with the round, and returns its path in `_bus`. */
export function saveAttachment(repo: string, place: Place, name: string, content: Buffer): string {
  const ending = Array.from(safeName(basename(name)))
    .slice(-50)
    .join("");
  const path = roundFile(place, `attachments/${newId()}-${ending}`);
  writeBusFile(repo, path, content);
  return path;
}
