import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { MAX_RECORD_BYTES } from "../../shared/sessions/conversation/limits.ts";
import { errorCode } from "./files.ts";

export interface Line {
  start: number;
  /** Just past its newline. */
  end: number;
  text: string;
  /** False when the line is too long, and `text` is only its start. */
  whole: boolean;
}

/** Backwards from `before`, or from the end of the file; or else forwards from `after`. */
export interface Cursor {
  before?: number;
  after?: number;
}

interface Chunk {
  start: number;
  bytes: Buffer;
}

const CHUNK_BYTES = 256 * 1024;
/** Enough of an overlong line to tell what it is. */
const HEAD_BYTES = 2048;
const NEWLINE = 10;

async function readChunk(file: FileHandle, start: number, end: number): Promise<Chunk> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
  return { start, bytes: buffer.subarray(0, bytesRead) };
}

async function lineAt(file: FileHandle, atHand: Chunk, start: number, end: number): Promise<Line> {
  const whole = end - start <= MAX_RECORD_BYTES;
  const stop = whole ? end : start + HEAD_BYTES;
  const covered = start >= atHand.start && stop <= atHand.start + atHand.bytes.length;
  const chunk = covered ? atHand : await readChunk(file, start, stop);
  return { start, end, whole, text: chunk.bytes.toString("utf8", start - chunk.start, stop - chunk.start) };
}

async function* forwards(file: FileHandle, from: number, size: number): AsyncGenerator<Line> {
  let start = from;
  for (let position = from; position < size; position += CHUNK_BYTES) {
    const chunk = await readChunk(file, position, Math.min(size, position + CHUNK_BYTES));
    for (let at = chunk.bytes.indexOf(NEWLINE); at >= 0; at = chunk.bytes.indexOf(NEWLINE, at + 1)) {
      const end = position + at + 1;
      yield await lineAt(file, chunk, start, end);
      start = end;
    }
  }
}

async function* backwards(file: FileHandle, from: number): AsyncGenerator<Line> {
  let end: number | undefined;
  for (let position = from; position > 0; position -= CHUNK_BYTES) {
    const chunk = await readChunk(file, Math.max(0, position - CHUNK_BYTES), position);
    const { bytes } = chunk;
    for (let at = bytes.lastIndexOf(NEWLINE); at >= 0; at = bytes.subarray(0, at).lastIndexOf(NEWLINE)) {
      const start = chunk.start + at + 1;
      if (end) yield await lineAt(file, chunk, start, end);
      end = start;
    }
    if (end && chunk.start === 0) yield await lineAt(file, chunk, 0, end);
  }
}

/**
 * A file's finished lines, so never the one that is being written. Only what the caller takes is
 * read. A file that is not there yet has none.
 */
export async function* readLines(path: string, { before, after }: Cursor = {}): AsyncGenerator<Line> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((error: unknown) => {
    if (errorCode(error) !== "ENOENT") throw error;
  });
  if (!file) return;
  try {
    const { size } = await file.stat();
    yield* after === undefined
      ? backwards(file, Math.min(before ?? size, size))
      : forwards(file, after, size);
  } finally {
    await file.close();
  }
}
