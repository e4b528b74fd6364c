import { once } from "node:events";
import type { AddressInfo, Socket } from "node:net";
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { isTestedNode, writeDirectly } from "../../server/core/node-insides.ts";
import { receiveShortFrames, sendPlain } from "../../server/terminal/short-frames.ts";
import { Pty } from "../../server/tmux/pty.ts";
import { PLAIN } from "../../shared/terminal/frames.ts";

const [CONTINUED, TEXT, BINARY, PING] = [0, 1, 2, 9];
const MASK = [0x37, 0xfa, 0x21, 0x3d];

const masked = (bytes: Uint8Array) => Buffer.from(bytes.map((byte, at) => byte ^ MASK[at % 4]));

function frameOf(opcode: number, payload: Uint8Array, last = true) {
  const { length } = payload;
  const size = length < 126 ? [0x80 + length] : [0x80 + 126, length >> 8, length & 0xff];
  return Buffer.from([(last ? 0x80 : 0) + opcode, ...size, ...MASK, ...masked(payload)]);
}

async function connect() {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const page = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const [[socket, request], [response]] = await Promise.all([
    once(server, "connection"),
    once(page, "upgrade"),
  ]);
  const [near, far]: Socket[] = [request.socket, response.socket];
  onTestFinished(() => {
    page.terminate();
    socket.terminate();
    server.close();
  });
  const got: { text: string; directly: boolean }[] = [];
  receiveShortFrames(socket, (input) => got.push({ text: input.toString("hex"), directly: true }));
  socket.on("message", (data: Buffer) => got.push({ text: data.toString("hex"), directly: false }));
  socket.on("error", () => {});

  /** Each piece reaches the server as a read of its own. */
  async function deliver(...pieces: Buffer[]) {
    for (const piece of pieces) {
      const total = near.bytesRead + piece.length;
      far.write(piece);
      while (near.bytesRead < total && !near.destroyed) await nextTurn();
    }
  }
  return { page, socket: socket as WebSocket, near, far, got, deliver };
}

const KEY = frameOf(BINARY, Buffer.from("k"));

test("a key goes directly, and none once the socket is closing", async () => {
  const { page, socket, got, deliver } = await connect();
  await deliver(KEY);
  expect(got.splice(0)).toEqual([{ text: "6b", directly: isTestedNode }]);
  page.pause();
  socket.removeAllListeners("message").close();
  await deliver(KEY);
  expect(got).toEqual([]);
});

test("a key does not overtake a frame that waits in a paused stream", async () => {
  const { near, got, deliver } = await connect();
  // The socket's own `pause` would stop its reads as well.
  Readable.prototype.pause.call(near);
  await deliver(frameOf(TEXT, Buffer.from("a")), KEY);
  near.resume();
  await expect.poll(() => got.map(({ text }) => text)).toEqual(["61", "6b"]);
});

test("no echo follows the frame that closes", async () => {
  const { socket, far } = await connect();
  const wire = [];
  far.on("data", (bytes) => wire.push(...bytes));
  socket.close();
  sendPlain(socket, Buffer.from("late"));
  await once(far, "close");
  expect(wire).toEqual([0x88, 0]);
});

test("a write that the system takes in part arrives whole, and once", async () => {
  const { near, far } = await connect();
  const sent = Buffer.alloc(20_000_000, "1234567");
  far.removeAllListeners("data").pause();
  writeDirectly(near, sent);
  near.end();
  const pieces = [];
  await once(far.on("data", (piece) => pieces.push(piece)).resume(), "end");
  expect(Buffer.concat(pieces).equals(sent)).toBe(true);
});

test("bytes that look like a key are not one, inside a frame or a fragmented message", async () => {
  const { page, got, deliver } = await connect();
  const payload = masked(KEY);
  const outer = frameOf(BINARY, payload);
  expect(outer.subarray(6)).toEqual(KEY);
  await deliver(outer.subarray(0, 6), outer.subarray(6));
  expect(got.splice(0)).toEqual([{ text: payload.toString("hex"), directly: false }]);

  // After one byte of a head, a key's frame reads as a length of two, a mask and a payload.
  await deliver(KEY.subarray(0, 1), KEY);
  expect(got.splice(0)).toEqual([{ text: expect.stringMatching(/^.{4}$/), directly: false }]);

  const closed = once(page, "close");
  await deliver(frameOf(BINARY, Buffer.from("a"), false), KEY);
  expect([(await closed)[0], got]).toEqual([1002, []]);
});

test("messages arrive once and in order, wherever the stream is cut", async () => {
  const { got, deliver } = await connect();
  const bytes = fc.oneof(fc.uint8Array({ maxLength: 8 }), fc.uint8Array({ minLength: 120, maxLength: 130 }));
  const message = fc.oneof(
    bytes.map((body) => ({ body, frames: [frameOf(BINARY, body)] })),
    fc.string().map((text) => ({ body: Buffer.from(text), frames: [frameOf(TEXT, Buffer.from(text))] })),
    bytes.map((body) => ({
      body,
      frames: [
        frameOf(BINARY, body.subarray(0, 2), false),
        frameOf(PING, Buffer.from("p")),
        frameOf(CONTINUED, body.subarray(2)),
      ],
    })),
  );
  const ways = new Set<boolean>();
  const property = fc.asyncProperty(fc.array(message), fc.infiniteStream(fc.nat(11)), async (sent, dice) => {
    const pieces = [Buffer.alloc(0)];
    for (const frame of sent.flatMap(({ frames }) => frames)) {
      const cut = dice.next().value;
      // Joined to the read before, cut near its head, or whole.
      if (cut < 8) pieces.push(Buffer.concat([pieces.pop(), frame.subarray(0, cut)]), frame.subarray(cut));
      else pieces.push(frame);
    }
    await deliver(...pieces);
    for (const { directly } of got) ways.add(directly);
    expect(got.splice(0).map(({ text }) => text)).toEqual(
      sent.map(({ body }) => Buffer.from(body).toString("hex")),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(ways.size).toBe(isTestedNode ? 2 : 1);
});

test("echoes keep their bytes and their place among other frames, also behind a page that stalls", async () => {
  const { page, socket, near } = await connect();
  const [sent, received] = [[], []];
  page.on("message", (frame: Buffer) => received.push(frame.toString("latin1")));
  // The system has room, but a frame waits in the stream.
  near.cork();
  socket.send("first");
  sendPlain(socket, Buffer.from("second"));
  near.uncork();
  sent.push("first", `${String.fromCharCode(PLAIN)}second`);
  page.pause();
  for (let count = 0, behind = 0; behind < 600; count++) {
    const output = Buffer.alloc(count % 7 ? 1 + (count % 256) : 5000, count);
    const frame = Buffer.from([PLAIN, ...output]);
    if (count % 7) sendPlain(socket, output);
    else socket.send(frame);
    sent.push(frame.toString("latin1"));
    if (socket.bufferedAmount) behind++;
  }
  page.resume();
  await expect.poll(() => received.length).toBe(sent.length);
  expect(received.findIndex((frame, at) => frame !== sent[at])).toBe(-1);
});

test("input that waits for a busy program outlives the memory that it was lent in", async () => {
  const script = "stty raw -echo; printf .; sleep 0.3; exec cat";
  const pty = await Pty.spawn("sh", ["-c", script], { columns: 80, rows: 24 });
  onTestFinished(() => pty.hangUp());
  let [sent, echoed] = [".", ""];
  pty.onOutput((output) => {
    echoed += output.toString();
  });
  await expect.poll(() => echoed).toBe(sent);
  const lent = Buffer.alloc(100);
  for (let count = 0; pty.backlog < 1000; count++) {
    pty.write(lent.fill(`${count} `));
    sent += lent.toString();
  }
  lent.fill(0);
  await expect.poll(() => echoed.length).toBe(sent.length);
  expect(echoed === sent).toBe(true);
});
