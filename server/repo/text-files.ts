import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { accessSync, closeSync, constants, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../shared/errors.ts";
import { MAX_EDIT_BYTES } from "../../shared/repo/limits.ts";
import { withEndingsOf } from "../../shared/repo/line-endings.ts";
import type { FileText } from "../../shared/repo/model.ts";
import { errorCode } from "../core/files.ts";
import { entryAt } from "../git/place.ts";

const BOM = "\uFEFF";
const TOO_LARGE = `larger than ${MAX_EDIT_BYTES / 1024 / 1024} MB`;

/** The system's refusals, such as EACCES or ENOSPC, are for the person to read. */
function onDisk<T>(doing: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new AppError(
      "file_unusable",
      `The file could not be ${doing} (${errorCode(error)}). Check it in the terminal.`,
    );
  }
}

/** One byte more than can be edited, at most. */
function readBeginning(path: string): Buffer | undefined {
  const entry = entryAt(path);
  if (!entry) return undefined;
  if (!entry.isFile()) throw new AppError("file_unusable", "That is not a plain file. Choose one that is.");
  return onDisk("read", () => {
    const bytes = Buffer.alloc(Math.min(entry.size, MAX_EDIT_BYTES + 1));
    const file = openSync(path, "r");
    try {
      return bytes.subarray(0, readSync(file, bytes));
    } finally {
      closeSync(file);
    }
  });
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

export function readTextFile(path: string): FileText {
  const bytes = readBeginning(path);
  if (!bytes) throw new AppError("no_file");
  return describe(bytes);
}

function encode(text: string): Buffer {
  const bytes = Buffer.from(text);
  if (bytes.length > MAX_EDIT_BYTES) throw new AppError("too_large", `The text is ${TOO_LARGE}. Save less.`);
  return bytes;
}

/** Synchronous, so that no other save comes between the check and the write. No `version` means a new file. */
export function saveTextFile(path: string, content: string, version: string | null): FileText {
  const before = readBeginning(path);
  const current = before ? describe(before) : null;
  if ((current?.version ?? null) !== version) {
    const message = version ? undefined : "That file exists already. Open it, and save with its version.";
    throw new AppError("file_changed", message, { current });
  }
  if (current?.readOnly) throw new AppError("file_unusable", `${current.readOnly} It was left as it is.`);
  const bom = before?.toString("utf8", 0, 3) === BOM && !content.startsWith(BOM) ? BOM : "";
  const bytes = encode(bom + withEndingsOf(current?.content ?? "", content));
  onDisk("saved", () => {
    if (before) {
      // Replacing a file would get round its being read-only.
      accessSync(path, constants.W_OK);
      writeFileAtomic.sync(path, bytes);
    } else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bytes, { flag: "wx" });
    }
  });
  return describe(bytes);
}
