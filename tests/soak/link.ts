import type { WebSocket } from "ws";
import type { Item } from "../../shared/inbox/contract.ts";
import { type LinkEvent, starting, step, type Transition, timeoutMs } from "../../web/client/link-status.ts";
import type { Client } from "../support/server.ts";

/** The inbox as a page holds it, kept by the app's own reconnection rules. */
export function followInbox(client: Client) {
  const cards = new Map<string, Item>();
  let { status } = starting(Date.now());
  let socket: WebSocket | undefined;
  let timer: NodeJS.Timeout | undefined;
  let seq = 0;

  const dispatch = (event: LinkEvent) => enter(step(status, event, Date.now()));
  const hangUp = () =>
    socket
      ?.removeAllListeners()
      .on("error", () => {})
      .terminate();

  function enter(next: Transition) {
    ({ status } = next);
    clearTimeout(timer);
    timer = setTimeout(dispatch, timeoutMs(status, cards.size > 0), "timeout");
    if (next.effect === "ping") socket?.send('{"type":"ping"}');
    else if (next.effect) hangUp();
    if (next.effect !== "connect") return;
    socket = client.socket("/api/link").on("error", () => {});
    socket.on("close", () => dispatch("closed")).on("message", (data) => receive(JSON.parse(String(data))));
  }

  function receive(message) {
    if (message.type === "snapshot") {
      ({ seq } = message);
      cards.clear();
      for (const item of message.state.inbox) cards.set(item.id, item);
      dispatch("snapshot");
    } else if (message.type === "pong") dispatch(message.seq === seq ? "pong" : "gap");
    else if (message.seq !== ++seq) dispatch("gap");
    else if (message.collection === "inbox") {
      const wasEmpty = cards.size === 0;
      if (message.value?.status === "pending") cards.set(message.value.id, message.value);
      else cards.delete(message.id ?? message.value.id);
      if (wasEmpty && status.phase === "live") enter({ status });
    }
  }

  enter(starting(Date.now()));
  return {
    cards,
    /** False while the app would show its cards as out of date. */
    isFresh: () => status.staleSince === null,
    close() {
      clearTimeout(timer);
      hangUp();
    },
  };
}
