// A key and its echo are a few bytes each, and their way through Node's streams and ws takes longer
// than tmux does. So these two frames go directly. Every other frame, and every refusal, is ws's.
import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import { PLAIN } from "../../shared/terminal/frames.ts";
import { interceptReads, writeDirectly } from "../core/node-insides.ts";
import { Scratch } from "../core/scratch.ts";

/** ws is bundled, so these are the insides of the version that was tested. */
type Wired = WebSocket & {
  _socket: Socket;
  _receiver: { _state: number; _bufferedBytes: number; _fragmented: number };
};

// RFC 6455, section 5.2.
const WHOLE_BINARY = 0x82;
const MASKED = 0x80;
const MAX_SHORT_PAYLOAD = 125;
const MASK_AT = 2;
const PAYLOAD_AT = 6;

const keys = new Scratch(MAX_SHORT_PAYLOAD);
const echoes = new Scratch(512);

/** A read that is exactly one short binary message, between messages, goes to `onInput` and not to ws. */
export function receiveShortFrames(socket: WebSocket, onInput: (input: Buffer) => void): void {
  const { _socket: wire, _receiver: parser } = socket as Wired;
  interceptReads(wire, (bytes) => {
    const size = bytes.length - PAYLOAD_AT;
    if (size < 1 || size > MAX_SHORT_PAYLOAD) return false;
    if (bytes[0] !== WHOLE_BINARY || bytes[1] !== MASKED + size) return false;
    if (parser._state || parser._bufferedBytes || parser._fragmented) return false;
    if (socket.readyState !== socket.OPEN) return false;
    const payload = keys.first(size);
    for (let at = 0; at < size; at++)
      payload[at] = (bytes[PAYLOAD_AT + at] as number) ^ (bytes[MASK_AT + (at % 4)] as number);
    onInput(payload);
    return true;
  });
}

/** ws holds no message back unless it compresses, which it does not here, so the order is kept. */
export function sendPlain(socket: WebSocket, output: Buffer): void {
  const size = output.length + 1;
  const frame = echoes.first(size + 2);
  frame[0] = WHOLE_BINARY;
  frame[1] = size;
  frame[2] = PLAIN;
  frame.set(output, 3);
  if (size <= MAX_SHORT_PAYLOAD && socket.readyState === socket.OPEN)
    writeDirectly((socket as Wired)._socket, frame);
  else socket.send(Buffer.from(frame.subarray(2)));
}
