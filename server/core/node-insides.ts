// What the server takes from beneath Node's documented surface, to echo a key as fast as a C program.
// All of it is only for speed, and is left out on a Node that is newer than any it was tested on.
import { writeSync } from "node:fs";
import type { Socket } from "node:net";
import { setFlagsFromString } from "node:v8";
import { Scratch } from "./scratch.ts";

const NEWEST_TESTED = 26;
const major = Number.parseInt(process.versions.node, 10);
export const isTestedNode = major <= NEWEST_TESTED;

/** One serves all sockets, as each read is dealt with before the next begins. */
const reads = new Scratch(64 * 1024);

type Inside = Record<symbol, unknown> & { _handle: { fd: number; useUserBuffer(buffer: Buffer): void } };

/**
 * Offers each read to `take` ahead of the socket's stream, which gets whatever `take` declines.
 * The bytes are good only during the call.
 *
 * This is `net.Socket`'s `onread` option, for a socket that a library has made: Node takes that
 * option only in the constructor.
 */
export function interceptReads(socket: Socket, take: (bytes: Buffer) => boolean): void {
  const slots = Object.getOwnPropertySymbols(socket);
  const buffer = slots.find(({ description }) => description === "kBuffer");
  const callback = slots.find(({ description }) => description === "kBufferCb");
  if (!isTestedNode || !buffer || !callback || socket.destroyed) return;
  const inside = socket as unknown as Inside;
  inside[buffer] = reads.whole;
  inside[callback] = (length: number): boolean =>
    (socket.readableFlowing && socket.readableLength === 0 && take(reads.first(length))) ||
    socket.push(Buffer.from(reads.first(length)));
  inside._handle.useUserBuffer(reads.whole);
}

/** `socket.write` for a socket with no TLS, straight to the descriptor when nothing waits ahead. */
export function writeDirectly(socket: Socket, bytes: Buffer): void {
  let written = 0;
  if (isTestedNode && socket.writable && socket.writableLength === 0) {
    try {
      written = writeSync((socket as unknown as Inside)._handle.fd, bytes);
    } catch {
      // The stream waits for room, or meets the same error and reports it.
    }
  }
  if (written < bytes.length) socket.write(Buffer.from(bytes.subarray(written)));
}

/** How much a function must have run before V8 compiles it, by Node version. */
const COMPILE_AFTER: Record<number, { soon: string; usual: string } | undefined> = {
  20: { soon: "--interrupt-budget=2000", usual: "--interrupt-budget=67584" },
  22: { soon: "--invocation-count-for-turbofan=100", usual: "--invocation-count-for-turbofan=3000" },
};
const compileAfter = COMPILE_AFTER[major];

const TYPING_PAUSE_MS = 1000;
let typedLately = false;
let pauseWatch: NodeJS.Timeout | undefined;

/**
 * Call it at each key. V8 would interpret a key's short path for its first several thousand keys.
 * It lasts only until typing pauses: compiling what runs once a second would add much to the cost of rest.
 */
export function optimiseSooner(): void {
  typedLately = true;
  if (pauseWatch || !compileAfter) return;
  setFlagsFromString(compileAfter.soon);
  pauseWatch = setInterval(endAtPause, TYPING_PAUSE_MS, compileAfter.usual).unref();
}

function endAtPause(usual: string): void {
  if (!typedLately) {
    clearInterval(pauseWatch);
    pauseWatch = undefined;
    setFlagsFromString(usual);
  }
  typedLately = false;
}
