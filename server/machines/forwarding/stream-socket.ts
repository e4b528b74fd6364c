import type { Socket } from "node:net";
import { Duplex } from "node:stream";

/**
 * A stream of the link, for Node's HTTP code and `ws` to use as a socket. They cannot have the stream itself:
 * they end a batch of writes with an empty one, and Node's HTTP/2 then sends memory that it has freed.
 */
export function asSocket(stream: Duplex): Socket {
  const socket = new Duplex({
    read: () => void stream.resume(),
    writev(chunks, done) {
      const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
      if (bytes.length) stream.write(bytes, done);
      else done();
    },
    final: (done) => void stream.end(done),
    destroy(error, done) {
      stream.destroy();
      done(error);
    },
  });
  stream.on("data", (bytes) => socket.push(bytes) || stream.pause());
  stream.on("end", () => socket.push(null));
  stream.on("error", (error) => socket.destroy(error));
  // After an orderly end, what has arrived is still to be read.
  stream.on("close", () => {
    if (!stream.readableEnded || socket.readableEnded) socket.destroy();
    else socket.once("end", () => socket.destroy());
  });
  socket.on("error", () => {});
  return Object.assign(socket, {
    setTimeout: () => socket,
    destroySoon: () => socket.end(),
  }) as unknown as Socket;
}
