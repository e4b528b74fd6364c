import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import { type Baton, findOption, type Gate, type GateOption } from "../../shared/loop/baton.ts";
import type { Release } from "../../shared/loop/contract.ts";
import { type LoopEvent, move } from "../../shared/loop/moves.ts";
import {
  BATON_FILE,
  busPath,
  CONFIG_FILE,
  formatBaton,
  parseBaton,
  readBusFile,
  roundFile,
  setAside,
} from "./bus.ts";
import { loopConfigOrDefaults } from "./config.ts";
import { askAboutEdits } from "./edit-question.ts";
import { type Answerer, HAND_EDIT } from "./gate-item.ts";
import { addToRecord, attachedLine, logAnswer } from "./rounds.ts";
import type { Texts } from "./tables.ts";
import type { TrustedFiles } from "./trusted-files.ts";

export function chooseOption(gate: Gate, typed: string): GateOption {
  const chosen = findOption(gate, typed);
  if (chosen) return chosen;
  const labels = gate.options.map(({ label }) => `"${label}"`).join(", ");
  throw new AppError("bad_answer", `This gate's options are ${labels}. Name one of them.`);
}

interface Listener {
  answered(answer: Release, by: Answerer): void;
  done(baton: Baton): void;
}

/**
 * The only writer of the baton, `_bus/state.json`. All methods are synchronous, so none is interrupted
 * between reading the file and writing it.
 */
export class BatonKeeper {
  readonly #files: TrustedFiles;
  readonly #listener: Listener;
  #doubtful = false;

  constructor(files: TrustedFiles, listener: Listener) {
    this.#files = files;
    this.#listener = listener;
  }

  /** The last baton that was valid, and written by the runner or a person. */
  get known(): Baton {
    return parseBaton(this.#files.read(BATON_FILE));
  }

  /** Whether the file on disk differs from `known`, or is invalid. */
  isEdited(): boolean {
    try {
      return !isDeepStrictEqual(parseBaton(readBusFile(this.#files.repo, BATON_FILE)), this.known);
    } catch {
      return true;
    }
  }

  isInvalid(): boolean {
    try {
      return !parseBaton(readBusFile(this.#files.repo, BATON_FILE));
    } catch {
      return true;
    }
  }

  /** Puts the last valid baton in the place of an invalid one. */
  restore(): void {
    if (!this.isInvalid()) return;
    setAside(this.#files.repo, BATON_FILE);
    this.#files.write(BATON_FILE, this.#files.read(BATON_FILE));
  }

  /**
   * Takes in any edit of the file, and returns the baton. An invalid edit throws, so it is never overwritten.
   */
  current(): Baton {
    if (this.isEdited()) {
      const text = readBusFile(this.#files.repo, BATON_FILE);
      // Remembered across calls: a person who fixes one invalid field has not approved the rest of a role's
      // edit.
      this.#doubtful ||= this.#files.mayBeByRole(BATON_FILE);
      if (text !== null || !this.#doubtful) parseBaton(text);
      if (this.#doubtful) this.#doubt({ [BATON_FILE]: text, ...this.#otherEdits() });
      else this.#files.trust(BATON_FILE, text);
    }
    this.#doubtful = false;
    const { gate } = this.known;
    if (gate?.answer) this.release({ option: gate.answer, message: gate.note }, HAND_EDIT);
    return this.known;
  }

  /** Applies an event and writes the baton. Call `current` just before, or an edit of the file is lost. */
  move(event: LoopEvent): void {
    const before = this.known;
    const after = move(before, event);
    if (after === before) return;
    this.#files.write(BATON_FILE, formatBaton(after));
    if (before.gate && !after.gate) this.#files.doubted = null;
    if (after.state === "done" && before.state !== "done") this.#listener.done(after);
  }

  /** Accepts a person's edits of these files. If a role may have made one, opens a gate and returns false. */
  review(paths = this.#otherPaths()): boolean {
    const edits = Object.entries(this.#files.review(paths));
    const asked = this.#asking?.keep;
    if (edits.some(([path, text]) => asked?.[path] !== text)) this.#doubt(Object.fromEntries(edits));
    return !edits.length;
  }

  #otherPaths(): string[] {
    return this.#files.paths().filter((path) => path !== BATON_FILE);
  }

  /**
   * Call before writing the baton. A deletion is dated by its folder's change time, which that write resets.
   */
  #otherEdits(): Texts {
    return this.#files.review(this.#otherPaths());
  }

  get #asking(): TrustedFiles["doubted"] {
    return this.known.gate?.options.some(({ effect }) => effect === "undo") ? this.#files.doubted : null;
  }

  /** Opens a gate that asks the person whether these edits are theirs. */
  #doubt(edits: Texts): void {
    const files = this.#files;
    const asking = this.#asking;
    // `keep` and `undo` both include the baton, so either answer restores a gate that was open before this
    // one.
    const paths = [BATON_FILE, ...Object.keys(edits)];
    const undo = { ...Object.fromEntries(paths.map((path) => [path, files.read(path)])), ...asking?.undo };
    const keep = { ...undo, ...asking?.keep, ...edits };
    files.doubted = { keep, undo };
    this.move({ type: "held", gate: askAboutEdits(files.repo, undo, keep) });
  }

  /** Throws unless the answer fits the gate that is open. */
  check({ option, files = [] }: Release): { gate: Gate; chosen: GateOption } {
    const baton = this.known;
    const { gate } = baton;
    if (!gate) throw new AppError("wrong_moment", "No gate is open. See `pocketdeck loop status`.");
    const chosen = chooseOption(gate, option);
    const folder = roundFile(baton, "attachments/");
    const isAttached = (file: string): boolean =>
      file.startsWith(folder) &&
      !file.includes("/", folder.length) &&
      existsSync(busPath(this.#files.repo, file));
    if (!files.every(isAttached)) throw new AppError("bad_answer", "A file is not there. Attach it again.");
    return { gate, chosen };
  }

  release(answer: Release, by: Answerer): void {
    const files = this.#files;
    const baton = this.known;
    const { gate, chosen } = this.check(answer);
    const { label, effect } = chosen;
    const note = [answer.message, ...(answer.files ?? []).map(attachedLine)].filter(Boolean).join("\n");
    const { doubted } = files;
    const settlesEdit = doubted && (effect === "keep" || effect === "undo");
    if (settlesEdit) this.#settleEdit(doubted, effect);
    logAnswer(files, baton, { question: gate.question, label, note, by });
    if (!settlesEdit) {
      if (baton.ticket) this.#recordCheck(gate, effect);
      const { maxRounds } = loopConfigOrDefaults(files.read(CONFIG_FILE));
      this.move({ type: "release", option: chosen, note, maxRounds });
    }
    this.#listener.answered({ ...answer, option: label }, by);
  }

  /** Gives the person the baton, and drops any gate. */
  stop(by: Answerer): void {
    const files = this.#files;
    const baton = this.known;
    const asking = this.#asking;
    // Restores deleted files first: nobody has approved the deletion, and their text goes with the gate.
    for (const [path, text] of Object.entries(asking?.undo ?? {})) {
      if (!existsSync(busPath(files.repo, path))) files.write(path, text);
    }
    if (baton.gate) logAnswer(files, baton, { question: baton.gate.question, label: "Stop", note: "", by });
    if (baton.ticket && baton.gate?.kind === "device") addToRecord(files, baton, { verdict: "check" });
    this.move({ type: "stop" });
    if (baton.gate) this.#listener.answered({ option: "Stop" }, by);
  }

  #recordCheck({ question }: Gate, effect: GateOption["effect"]): void {
    const baton = this.known;
    if (effect === "fail") addToRecord(this.#files, baton, { failedOnDevice: true });
    if (effect === "waive") addToRecord(this.#files, baton, { checkWaived: true });
    const isLast = baton.checks.every((check) => check.question === question);
    if (isLast && (effect === "pass" || effect === "waive"))
      addToRecord(this.#files, baton, { verdict: "accept" });
  }

  #settleEdit({ keep, undo }: Record<"keep" | "undo", Texts>, answer: "keep" | "undo"): void {
    const files = this.#files;
    const { paused } = this.known;
    for (const path of Object.keys(keep).filter((one) => one !== BATON_FILE)) {
      // The file may have been edited again since the gate's diff was made. That version must not be lost.
      const onDisk = readBusFile(files.repo, path);
      if (answer === "keep") files.trust(path, keep[path] ?? null);
      else if (onDisk === undo[path]) files.trust(path, onDisk);
      else {
        if (onDisk !== keep[path]) setAside(files.repo, path);
        files.write(path, undo[path] ?? null);
      }
    }
    // The baton is written last, so that after a crash the gate is still open.
    files.write(BATON_FILE, (answer === "keep" && keep[BATON_FILE]) || (undo[BATON_FILE] ?? null));
    files.doubted = null;
    if (paused) this.move({ type: "pause" });
  }
}
