import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../server/platform/json.ts";
import { ServerMessage } from "../../shared/live-state.ts";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { LinkRequest } from "../../shared/platform/contract.ts";
import { startDeck } from "../support/deck.ts";
import { until } from "../support/wait.ts";
import { openSocket } from "./sockets.ts";

const nearMiss = fc.record(
  {
    type: fc.constantFrom("ping", "presence", "answer", "put", "__proto__", 1),
    atDesk: fc.oneof(fc.boolean(), fc.jsonValue()),
  },
  { requiredKeys: ["type"] },
);
const frame = fc.oneof(
  fc.uint8Array(),
  fc
    .oneof(
      fc.json(),
      fc.string({ unit: "binary" }),
      nearMiss.map((value) => JSON.stringify(value)),
    )
    .map((text) => Buffer.from(text)),
  fc.nat(100_000).map((depth) => Buffer.from(`{"type":${"[".repeat(depth)}${"]".repeat(depth)}}`)),
);

test("any frame is either a link message or the end of that one socket", async () => {
  const { server } = await startDeck();
  const viewer = await server.pair("view");
  const bystander = await openSocket(viewer, "/api/link");
  const seen = new Set();

  const property = fc.asyncProperty(frame, fc.boolean(), async (bytes, binary) => {
    const { socket, closed, messages } = await openSocket(viewer, "/api/link");
    const pong = new Promise((resolve) =>
      socket.on("message", (data) => String(data).includes('"pong"') && resolve("alive")),
    );
    socket.send(bytes, { binary });
    socket.send('{"type":"ping"}');
    const ending = await Promise.race([closed, pong]);
    // 1007 is the WebSocket's own refusal of text that is not UTF-8.
    expect(
      parseJson(String(Buffer.from(bytes)), LinkRequest) ? ["alive"] : [CLOSE_CODES.malformed, 1007],
    ).toContain(ending);
    for (const message of messages) ServerMessage.parse(message);
    seen.add(ending);
    socket.terminate();
  });
  await fc.assert(property, { seed: 1, numRuns: 250 });

  expect(seen).toEqual(new Set(["alive", CLOSE_CODES.malformed, 1007]));
  bystander.socket.send('{"type":"ping"}');
  await until(() => bystander.messages.some(({ type }) => type === "pong"));
});
