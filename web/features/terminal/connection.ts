import type { Terminal } from "@xterm/xterm";
import { createSignal, onCleanup } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { toWireRequest } from "../../../shared/request.ts";
import type { Attach, TerminalRequest } from "../../../shared/terminal/contract.ts";
import { MAX_INPUT_FRAME_BYTES } from "../../../shared/terminal/limits.ts";
import type { Where } from "../../client/machines.ts";
import { afterPaint, catchUp } from "../../ui/after-paint.ts";
import { randomId } from "../../ui/random-id.ts";
import { type KeptSocket, keepSocket } from "./socket.ts";

/** A ping follows keys by this much. Its pong shows that they arrived. */
const CONFIRM_AFTER_MS = 250;

/** Keys that are unconfirmed for this long are worth a word. */
const SILENCE_MS = 1500;

const COVERED = {
  mode: "tmux is holding this screen still, as in copy mode. Any key here ends that and reaches the program.",
  zoom: "Another pane is zoomed at the desk. Keys here still go to this session, which is hidden behind it.",
};

/** Unlike a bare ESC, tmux need not wait to see whether more follows. The program gets a bare ESC. */
const WHOLE_ESCAPE = "\x1b[27;1u";

const FOCUS_REPORTS = ["\x1b[I", "\x1b[O"];
const RESET = "\x1bc";
const encoder = new TextEncoder();

interface ConnectionOptions {
  sessionId: string;
  term: Terminal;
  wanted(): boolean;
  attach(): Omit<Attach, "terminal">;
  onOpen?(): void;
  onSelected?(ticket: number): void;
  say(message: string): void;
}

export interface Connection extends Pick<KeptSocket<TerminalRequest>, "staleSince" | "ending" | "reconnect"> {
  machine: Where;
  type(keys: string): void;
  /** False if there was no open socket. */
  request(request: TerminalRequest): boolean;
  /** Keys have gone out, and nothing has come back. */
  silent(): boolean;
  fitted(): boolean;
  /** Why the screen does not show the program, for as long as that lasts. */
  covered(): string | undefined;
}

/** Joins xterm to a pane. A key is sent once or not at all, and the person is told of any in doubt. */
export function connect(options: ConnectionOptions): Connection {
  const { sessionId, term, wanted, attach, onOpen, onSelected, say } = options;
  const terminal = randomId();
  const [silent, setSilent] = createSignal(false);
  const [fitted, setFitted] = createSignal(false);
  const [covered, setCovered] = createSignal<string>();
  let confirmTimer: number | undefined;
  let silenceTimer: number | undefined;
  let drawn = false;
  let typedSincePing = false;

  const socket = keepSocket<TerminalRequest>({
    wanted,
    onOpen,
    path: () =>
      toWireRequest("GET /api/sessions/:id/terminal", {
        params: { id: sessionId },
        query: { terminal, ...attach() },
      }).path,
    onOutput(output, done) {
      // Only now, so that the old screen stays until there is a new one. CAN ends a cut-off sequence.
      if (!drawn) term.write(`\x18${RESET}`);
      drawn = true;
      term.write(output, done);
    },
    onNews(news) {
      if (news.type === "pong") return settle();
      if (news.type === "selected") return onSelected?.(news.ticket);
      if (news.type === "covered") return void setCovered(news.by ? COVERED[news.by] : undefined);
      if (news.type !== "size") return;
      setFitted(news.fitted);
      term.write("", () => term.resize(news.columns, news.rows));
    },
    onClose() {
      if (silenceTimer && wanted()) say("The link dropped. Your last keys may not have arrived.");
      drawn = typedSincePing = false;
      setFitted(false);
      setCovered();
      settle();
    },
  });

  function awaitConfirmation(): void {
    silenceTimer ??= setTimeout(() => setSilent(true), SILENCE_MS);
    confirmTimer ??= setTimeout(() => {
      if (socket.probe()) typedSincePing = false;
    }, CONFIRM_AFTER_MS);
  }

  function settle(): void {
    clearTimeout(confirmTimer);
    clearTimeout(silenceTimer);
    confirmTimer = silenceTimer = undefined;
    setSilent(false);
    if (typedSincePing) awaitConfirmation();
  }

  function type(keys: string): void {
    const bytes = encoder.encode(keys === "\x1b" ? WHOLE_ESCAPE : keys);
    if (FOCUS_REPORTS.includes(keys)) {
      afterPaint(() => socket.send(bytes));
      return;
    }
    // A key must not overtake the choice of its pane. What trails a switch belongs before the next choice.
    if (term.element?.contains(document.activeElement)) catchUp();
    let sent = true;
    for (let at = 0; sent && at < bytes.length; at += MAX_INPUT_FRAME_BYTES) {
      sent = socket.send(bytes.subarray(at, at + MAX_INPUT_FRAME_BYTES));
    }
    typedSincePing = sent;
    if (sent) awaitConfirmation();
    else say("Not connected, so what you typed was not sent.");
  }

  term.onData(type);
  onCleanup(() => {
    typedSincePing = false;
    settle();
  });
  const { staleSince, ending, send } = socket;
  function reconnect(): void {
    socket.reconnect();
    // The button that was pressed goes away, and would take the keyboard along.
    term.focus();
  }
  return {
    machine: machineOf(sessionId),
    staleSince,
    ending,
    reconnect,
    request: send,
    type,
    silent,
    fitted,
    covered,
  };
}
