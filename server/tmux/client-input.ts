import { StringDecoder } from "node:string_decoder";
import { Queue } from "../platform/queue.ts";
import { hasControlKeys, type Target, typeInPane } from "./input.ts";
import type { Pty } from "./pty.ts";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

/** What a page sends for Shift+Enter, whether or not the program has asked for brackets. */
const LINE_BREAK = Buffer.from(`${PASTE_START}\r${PASTE_END}`);

/**
 * Text typed while one tmux process runs is joined for the next, up to this much. It is not counted as
 * backlog.
 */
const MAX_JOINED_CHARACTERS = 256;

/**
 * Has tmux send each key of the attaching client to one pane, whichever is active, and end copy mode
 * there first. The binding enters its table again each time: a session's default table would give way
 * to copy mode's own.
 */
export function bindKeysToPane(table: string, paneId: string): string[][] {
  const perKey = `switch-client -T ${table} ; copy-mode -q -t ${paneId} ; send-keys -t ${paneId}`;
  return [
    ["bind-key", "-T", table, "Any", perKey],
    ["switch-client", "-T", table],
  ];
}

/**
 * Writes a page's input to its tmux client, in order. Some goes through a buffer instead:
 * - a viewer's pastes, which tmux would give to the active pane, past any binding;
 * - a viewer's text, since tmux lists each bound key in `show-messages`, and it may be a password;
 * - a line break, whose brackets tmux 3.3 would hand to a program that does not know them.
 */
export class ClientInput {
  readonly #pty: Pty;
  readonly #target: Target;
  readonly #isViewer: boolean;
  readonly #decoder = new StringDecoder();
  readonly #queue = new Queue();
  #queued = 0;
  /** The last thing in the queue, if it is text that more can still join. */
  #waiting: { text: string } | undefined;
  /** A paste whose end has not come yet. */
  #unfinished = "";
  #hasFailed = false;

  constructor(pty: Pty, target: Target, isViewer: boolean) {
    this.#pty = pty;
    this.#target = target;
    this.#isViewer = isViewer;
  }

  /** About how many bytes tmux has yet to take. */
  get backlog(): number {
    return this.#pty.backlog + this.#queued + this.#unfinished.length;
  }

  write(input: Buffer): void {
    if (this.#isViewer) this.#sendApart(this.#decoder.write(input));
    else if (input.equals(LINE_BREAK)) this.#sendPaste("\r");
    else this.#sendKeys(input);
  }

  async drained(): Promise<void> {
    await this.#queue.settled();
    await this.#pty.drained();
  }

  #sendApart(input: string): void {
    let rest = this.#unfinished + input;
    for (;;) {
      const start = rest.indexOf(PASTE_START);
      const typed = start < 0 ? rest : rest.slice(0, start);
      if (hasControlKeys(typed)) this.#sendKeys(Buffer.from(typed));
      else if (typed) this.#sendText(typed);
      rest = rest.slice(typed.length);
      const end = rest.indexOf(PASTE_END);
      if (end < 0) break;
      if (end > PASTE_START.length) this.#sendPaste(rest.slice(PASTE_START.length, end));
      rest = rest.slice(end + PASTE_END.length);
    }
    this.#unfinished = rest;
  }

  #sendKeys(keys: Buffer): void {
    if (this.#queued) this.#enqueue(keys.length, async () => this.#pty.write(keys));
    else this.#pty.write(keys);
  }

  #sendPaste(text: string): void {
    this.#enqueue(text.length, () => typeInPane(this.#target, text, { bracketed: true }));
  }

  #sendText(text: string): void {
    if (this.#waiting && this.#waiting.text.length < MAX_JOINED_CHARACTERS) {
      this.#waiting.text += text;
      return;
    }
    const batch = { text };
    this.#enqueue(text.length, () => {
      if (this.#waiting === batch) this.#waiting = undefined;
      return typeInPane(this.#target, batch.text, { endCopyMode: true });
    });
    this.#waiting = batch;
  }

  #enqueue(length: number, send: () => Promise<unknown>): void {
    this.#waiting = undefined;
    this.#queued += length;
    void this.#queue.run(async () => {
      await this.#pty.drained();
      // An Enter must not follow text that was lost.
      if (!this.#hasFailed) await send().catch(() => this.#fail());
      this.#queued -= length;
    });
  }

  #fail(): void {
    this.#hasFailed = true;
    this.#pty.hangUp();
  }
}
