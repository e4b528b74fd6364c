import { AppError } from "../../../../shared/errors.ts";
import { ECHO_WITHIN_MS, MAX_UNFOLDED_CHARACTERS } from "../../../../shared/terminal/limits.ts";
import { poll } from "../../../platform/poll.ts";
import { type Capture, capturePane } from "../../../tmux/capture.ts";
import { typeInPane } from "../../../tmux/input.ts";
import type { PaneRef } from "../../../tmux/panes.ts";
import { type PromptBox, readPromptBox, showsAgentsView } from "../screen/prompt-box.ts";
import {
  boxShows,
  IMAGE_LABEL,
  PASTE_LABEL,
  type PromptPart,
  smallPastes,
  textOf,
} from "../screen/prompt-text.ts";
import { readScreen } from "../screen/screen.ts";

const LOOK_AGAIN_MS = 25;

/** If no box shows for this long, there is none: Claude Code is not merely redrawing. */
const SETTLE_MS = 1500;

const ENTER = "\r";
const BACKSPACE = "\x7f";
const ESCAPE = "\x1b";

/**
 * Deletes some rows on both sides of the cursor, in vim mode too, and never interrupts a turn as Ctrl-C
 * would. A Delete stands between the Ctrl-Ks and Ctrl-Us, since an unbroken run is taken for a paste.
 */
const ERASE = "\x1b[3~\x0b\x1b[3~\x15".repeat(40);

type View = Capture & { box: PromptBox };

/** What is on the screen, for a caller that waits for Claude Code to act on Enter. */
export type AfterEnter = "holding" | "moved-on" | "unclear";

const isEmpty = ({ text, typedIn }: PromptBox): boolean => !typedIn && !text.trim();

const hasMoved = (now: View, before: View): boolean =>
  now.box.text !== before.box.text ||
  now.cursor.column !== before.cursor.column ||
  now.cursor.row !== before.cursor.row;

/**
 * Types at Claude Code's prompt. Each key goes only to a box that has just been seen, and the effect
 * of each is awaited. Methods reject with an `AppError` when there is no box.
 */
export class PromptTypist {
  readonly #pane: PaneRef;
  /** What has been typed so far, as the box shows it. */
  #typed = "";
  /** All that the box may have shown on the way there. */
  readonly #stages: string[] = [];
  #enteredAgain = false;

  constructor(pane: PaneRef) {
    this.#pane = pane;
  }

  /** Whether the pane shows anything of Claude Code's. */
  async seesAgent(): Promise<boolean> {
    const capture = await capturePane(this.#pane);
    return Boolean(readPromptBox(capture)) || readScreen(capture.text).showing !== "unknown";
  }

  /** Goes from the list of agents back to the conversation that it was opened from. */
  async leaveAgentsView(): Promise<void> {
    const capture = await capturePane(this.#pane);
    const box = readPromptBox(capture);
    if (box && !box.typedIn && showsAgentsView(capture.text, box) && /\besc to return\b/.test(capture.text)) {
      await typeInPane(this.#pane, ESCAPE, { ifMark: capture.mark });
    }
  }

  /** The box, if a person has left something in it. Mere spaces are cleared. */
  async findDraft(): Promise<PromptBox | undefined> {
    let { box } = await this.#view();
    if (!box.typedIn && box.text.trim()) {
      // Types a space to tell a placeholder from a draft: the placeholder vanishes, and a draft stays.
      const before = await this.#write([" "]);
      const after = await this.#until((now) => hasMoved(now, before)).catch(() => undefined);
      if (!after || after.box.text.trim()) await this.#write(BACKSPACE);
      if (!after) throw new AppError("not_at_prompt");
      if (after.box.text.trim()) return box;
      box = after.box;
    }
    if (box.text.trim() || box.clipped) return box;
    if (box.typedIn) await this.erase();
    return undefined;
  }

  async erase(): Promise<void> {
    let before = await this.#write(ERASE);
    // From the first look only: by a later one, a hint may have taken the draft's place.
    const draft = before.box.text;
    // Text that is left has the cursor in it. What shows behind a cursor at the start is a hint.
    const isClear = (now: View): boolean => isEmpty(now.box) || (!now.box.typedIn && now.box.text !== draft);
    await this.#until(async (now) => {
      if (isClear(now)) return true;
      if (now.text !== before.text) before = await this.#write(ERASE);
      return false;
    });
  }

  /** Types into an empty box, and resolves once that shows all of it. */
  async type(parts: PromptPart[]): Promise<void> {
    const isShort = textOf(parts).length <= MAX_UNFOLDED_CHARACTERS;
    for (const { text, image } of parts) {
      const start = this.#typed;
      const open = start + (image ? IMAGE_LABEL : text);
      const folded = start + PASTE_LABEL;
      const before = await this.#write(isShort && !image ? smallPastes(text) : [text], { holding: start });
      this.#stages.push(open, folded, start + text);
      const { box } = await this.#until((now) => {
        if (image && boxShows(now.box, start + text)) throw new AppError("image_unreadable");
        return hasMoved(now, before) && (boxShows(now.box, open) || boxShows(now.box, folded));
      });
      this.#typed = boxShows(box, open) ? open : folded;
    }
  }

  async enter(): Promise<void> {
    await this.#write(ENTER, { holding: this.#typed });
  }

  /** Looks once. `moved-on`: the text has left the box, and no request has come up to hide it. */
  async followEnter(): Promise<AfterEnter> {
    const capture = await capturePane(this.#pane);
    const box = readPromptBox(capture);
    if (!box) {
      const screen = readScreen(capture.text);
      return screen.showing === "dialog" && screen.dialog.kind === "other" ? "moved-on" : "unclear";
    }
    if (!box.typedIn) return "moved-on";
    // The first Enter only takes such characters out.
    if (!this.#enteredAgain && /Removed \d+ invisible character/.test(box.around)) {
      this.#enteredAgain = true;
      await this.enter();
    }
    return "holding";
  }

  /** Takes out what `type` put in. What a person has typed into it since is theirs, and all of it stays. */
  async takeBack(): Promise<void> {
    if (!this.#stages.length) return;
    const { box } = await this.#view();
    if (!box.typedIn) {
      // A stalled Claude Code may not have read the paste yet. It will read the erasing keys after it.
      if (isEmpty(box)) await this.#write(ERASE);
    } else if (this.#stages.some((stage) => boxShows(box, stage))) {
      await this.erase();
    }
  }

  async #look(): Promise<View | undefined> {
    const capture = await capturePane(this.#pane);
    const box = readPromptBox(capture);
    if (!box && readScreen(capture.text).showing === "dialog") throw new AppError("dialog_up");
    return box && !showsAgentsView(capture.text, box) ? { ...capture, box } : undefined;
  }

  async #view(): Promise<View> {
    const view = await poll(() => this.#look(), SETTLE_MS, LOOK_AGAIN_MS);
    if (!view) throw new AppError("not_at_prompt");
    return view;
  }

  async #until(isDone: (now: View) => boolean | Promise<boolean>): Promise<View> {
    const probe = async (): Promise<View | undefined> => {
      const now = await this.#look();
      return now && (await isDone(now)) ? now : undefined;
    };
    const view = await poll(probe, ECHO_WITHIN_MS, LOOK_AGAIN_MS);
    if (!view) throw new AppError("not_typed");
    return view;
  }

  /** Writes keys, or a list of pastes. Returns the screen that they were written to. */
  async #write(input: string | string[], { holding }: { holding?: string } = {}): Promise<View> {
    return this.#until(async ({ box, mark }) => {
      const holdsOther = holding ? !boxShows(box, holding) : holding === "" && box.typedIn;
      if (holdsOther) throw new AppError("typed_over");
      return typeInPane(this.#pane, input, { ifMark: mark });
    });
  }
}
