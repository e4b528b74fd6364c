import { batch, createEffect, createMemo, on, onCleanup } from "solid-js";
import type { ServerMessage } from "../../shared/live-state.ts";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import type { LinkRequest } from "../../shared/platform/contract.ts";
import { PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import { setServerTime } from "../ui/clock.ts";
import { onEvent, onResume } from "../ui/events.ts";
import { openSocket } from "./address.ts";
import { api } from "./client.ts";
import { setDevice } from "./device.ts";
import type { ApiError } from "./http.ts";
import { allowKeeping, stopKeeping } from "./kept.ts";
import { type LinkEvent, starting, step, type Transition, timeoutMs } from "./link-status.ts";
import { reportAttention, reportPresence } from "./presence.ts";
import {
  linkStatus,
  live,
  putMember,
  removeMember,
  replaceState,
  setLinkStatus,
  setLocked,
} from "./store.ts";
import { followBuild } from "./upgrade.ts";

/** Keeps the store current for as long as its owner lives. */
export function keepLink(): void {
  let socket: WebSocket | undefined;
  let timer: number | undefined;
  let seq = 0;

  const hasCards = createMemo(() => live.inbox.length > 0);
  const dispatch = (event: LinkEvent): void => enter(step(linkStatus(), event, Date.now()));

  function enter({ status, effect }: Transition): void {
    clearTimeout(timer);
    timer = setTimeout(() => dispatch("timeout"), timeoutMs(status, hasCards() && !document.hidden));
    if (effect === "ping") send({ type: "ping" });
    else if (effect === "close") close();
    else if (effect === "connect") connect();
    setLinkStatus(status);
  }

  function send(message: LinkRequest): void {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  function close(): void {
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function connect(): void {
    close();
    socket = openSocket("/api/link");
    socket.onmessage = ({ data }) => batch(() => receive(JSON.parse(data)));
    socket.onclose = ({ code }) => {
      if (code === CLOSE_CODES.locked || code === CLOSE_CODES.proveAgain) stopKeeping();
      if (code === CLOSE_CODES.revoked) setDevice(null);
      else dispatch("closed");
    };
    const askedAt = Date.now();
    // A browser does not say why an upgrade was refused. This does, and it renews the cookie.
    api("GET /api/me").then(
      ({ device, provenForMs }) => {
        setDevice(device);
        allowKeeping({ deviceId: device.id, askedAt, provenForMs });
      },
      ({ code }: ApiError) => code === "locked" && shutOut(),
    );
  }

  function shutOut(): void {
    setLocked(true);
    replaceState();
  }

  function receive(message: ServerMessage): void {
    if (message.type === "snapshot") {
      const compatible = message.protocol === PROTOCOL_VERSION;
      setLocked(false);
      followBuild(message.build, compatible);
      if (compatible) {
        seq = message.seq;
        setServerTime(message.now);
        replaceState(message.state);
      }
      dispatch(compatible ? "snapshot" : "closed");
    } else if (message.type === "pong") {
      setServerTime(message.now);
      dispatch(message.seq === seq ? "pong" : "gap");
    } else if (message.seq !== ++seq) dispatch("gap");
    else if (message.type === "put") putMember(message.collection, message.value);
    else removeMember(message.collection, message.id);
  }

  enter(starting(Date.now()));
  createEffect(on(hasCards, () => linkStatus().phase === "live" && enter({ status: linkStatus() })));
  onResume(() => dispatch("wake"));
  onEvent(window, "online", () => dispatch("wake"));
  onEvent(window, "offline", () => dispatch("wake"));
  reportPresence((atDesk) => send({ type: "presence", atDesk }));
  reportAttention((sessionId) => send({ type: "attention", sessionId }));
  onCleanup(() => {
    clearTimeout(timer);
    close();
    replaceState();
  });
}
