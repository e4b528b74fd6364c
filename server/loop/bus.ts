// The `_bus` folder of a repo: where each file lies, and how it is read and written.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { z } from "zod";
import { AppError, type ErrorCode } from "../../shared/errors.ts";
import { Baton } from "../../shared/loop/baton.ts";
import { MAX_BUS_FILE_BYTES, MAX_NAMED_FILES } from "../../shared/loop/limits.ts";
import { newId } from "../platform/ids.ts";
import { parseJsonc } from "../platform/jsonc.ts";

export const BUS = "_bus";
export const BATON_FILE = "state.json";
export const CONFIG_FILE = "config.jsonc";
export const PROMPT_FILES = { design: "prompts/designer.md", impl: "prompts/implementer.md" } as const;
/** A round's copy of the repo's instructions for agents, taken before the implementer could change them. */
export const GUIDE_FILE = "guide.md";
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

/** The baton of a ticket that was left unfinished for another. */
export function leftBatonFile(ticket: string): string {
  return `tickets/${ticket}/left.json`;
}

export function roundFile({ ticket, round }: Place, name: string): string {
  return `tickets/${ticket}/round-${round}/${name}`;
}

export function busPath(repo: string, path: string): string {
  return join(repo, BUS, path);
}

export function namesIn(repo: string, folder: string): string[] {
  return existsSync(busPath(repo, folder)) ? readdirSync(busPath(repo, folder)) : [];
}

/** Such as "a, b and 3 more". */
export function nameFiles(paths: string[]): string {
  const more = paths.length - MAX_NAMED_FILES;
  return paths.slice(0, MAX_NAMED_FILES).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Decodes UTF-8 and drops a BOM. Anything else throws, since a guess could hand a role garbled text. */
export function decodeText(bytes: Uint8Array, name: string, code: ErrorCode): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new AppError(code, `${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export function readBusFile(repo: string, path: string): string | null {
  const stats = statSync(busPath(repo, path), { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile() || stats.size > MAX_BUS_FILE_BYTES) {
    const expected = `a file of at most ${MAX_BUS_FILE_BYTES / 2 ** 20} MB`;
    throw new AppError("bad_loop_file", `${BUS}/${path} is not ${expected}. Replace it.`);
  }
  return decodeText(readFileSync(busPath(repo, path)), `${BUS}/${path}`, "bad_loop_file");
}

/** A `content` of null deletes the file. */
export function writeBusFile(repo: string, path: string, content: string | Buffer | null): void {
  const file = busPath(repo, path);
  mkdirSync(dirname(file), { recursive: true });
  if (content === null) rmSync(file, { force: true });
  else writeFileAtomic.sync(file, content);
}

/** Moves a file that is about to be replaced, if there is one, to where a person can find it. */
export function setAside(repo: string, path: string): void {
  if (!existsSync(busPath(repo, path))) return;
  mkdirSync(busPath(repo, "set-aside"), { recursive: true });
  renameSync(busPath(repo, path), busPath(repo, `set-aside/${Date.now()}-${safeName(path)}`));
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

/** Turns any text into a safe file name. */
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
