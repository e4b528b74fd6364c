import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { dirname, relative } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { MAX_EDIT_BYTES } from "../../shared/repo/limits.ts";
import { withEndingsOf } from "../../shared/repo/line-endings.ts";
import type { FileText } from "../../shared/repo/model.ts";
import { errorCode } from "../platform/files.ts";
import type { Undo } from "../platform/undo.ts";
import { entryAt, filesOf, type Place } from "./git/place.ts";
import { confine } from "./paths.ts";

const BOM = "\uFEFF";
const TOO_LARGE = `larger than ${MAX_EDIT_BYTES / 1024 / 1024} MB`;

/** The system's refusals, such as EACCES or ENOSPC, are for the person to read. */
function refusal(doing: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof AppError) throw error;
    const message = `The file could not be ${doing} (${errorCode(error)}). Check it in the terminal.`;
    throw new AppError("file_unusable", message);
  };
}

/** One byte more than can be edited, at most. */
async function readBeginning(place: Place, real: string): Promise<Buffer | undefined> {
  const entry = await entryAt(place, real);
  if (!entry) return undefined;
  if (entry.kind !== "file")
    throw new AppError("file_unusable", "That is not a plain file. Choose one that is.");
  return filesOf(place)
    .read(real, MAX_EDIT_BYTES + 1)
    .catch(refusal("read"));
}

function describe(bytes: Buffer): FileText {
  const version = createHash("sha256").update(bytes).digest("hex").slice(0, 32);
  if (bytes.includes(0)) return { content: "", version, readOnly: "This file is binary, or is not UTF-8." };
  const content = new TextDecoder().decode(bytes);
  if (bytes.length > MAX_EDIT_BYTES) {
    return { content, version, readOnly: `This file is ${TOO_LARGE}, so only its beginning is shown.` };
  }
  return {
    content,
    version,
    readOnly: isUtf8(bytes) ? null : "This file is not UTF-8, so saving would damage it.",
  };
}

export async function readTextFile(place: Place, path: string): Promise<FileText> {
  const bytes = await readBeginning(place, await confine(place, path));
  if (!bytes) throw new AppError("no_file");
  return describe(bytes);
}

function encode(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (bytes.length > MAX_EDIT_BYTES) throw new AppError("too_large", `The text is ${TOO_LARGE}. Save less.`);
  return bytes;
}

interface Save {
  path: string;
  content: string;
  /** Of the text that the edits began from. Null makes a new file. */
  version: string | null;
}

/** The bytes on disk, provided that they are the version that the person saw. */
async function readVersion(place: Place, real: string, version: string | null): Promise<Buffer | undefined> {
  const bytes = await readBeginning(place, real);
  const current = bytes ? describe(bytes) : null;
  if ((current?.version ?? null) === version) return bytes;
  const message = version ? undefined : "That file exists already. Open it, and save with its version.";
  throw new AppError("file_changed", message, { current });
}

/** The text that it replaces is kept for Undo. */
export async function saveTextFile(undo: Undo, place: Place, save: Save): Promise<FileText> {
  const files = filesOf(place);
  const real = await confine(place, save.path);
  const before = await readVersion(place, real, save.version);
  const current = before && describe(before);
  if (current?.readOnly) throw new AppError("file_unusable", `${current.readOnly} It was left as it is.`);
  const bom = before?.toString("utf8", 0, 3) === BOM && !save.content.startsWith(BOM) ? BOM : "";
  const bytes = encode(bom + withEndingsOf(current?.content ?? "", save.content));
  if (!before) {
    await files.mkdir(dirname(real)).catch(refusal("saved"));
    await files.write(real, bytes, { flag: "wx" }).catch(refusal("saved"));
    return describe(bytes);
  }
  // Replacing a file would get round its being read-only.
  await files.access(real, constants.W_OK).catch(refusal("saved"));
  const path = relative(place.root, real);
  await undo.keep({ kind: "save", title: `Saved ${path}`, root: place.root, paths: [path] }, async () => {
    // The agent may have written while the copy was made.
    await readVersion(place, real, save.version);
    await files.replace(real, bytes).catch(refusal("saved"));
  });
  return describe(bytes);
}
