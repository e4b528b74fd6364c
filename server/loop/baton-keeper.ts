import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import { type Baton, findOption, type Gate } from "../../shared/loop/baton.ts";
import type { Release } from "../../shared/loop/contract.ts";
import { type LoopEvent, move } from "../../shared/loop/moves.ts";
import {
  BATON_FILE,
  BUS,
  busPath,
  CONFIG_FILE,
  formatBaton,
  parseBaton,
  readBusFile,
  roundFile,
} from "./bus.ts";
import { loopConfigOrDefaults } from "./config.ts";
import { askAboutEdits } from "./edit-question.ts";
import { addToRecord } from "./rounds.ts";
import type { Texts } from "./tables.ts";
import type { TrustedFiles } from "./trusted-files.ts";

/** The only writer of the baton. Nothing here waits, so no edit can fall between a read and its write. */
export class BatonKeeper {
  readonly #files: TrustedFiles;
  readonly #onDone: (baton: Baton) => void;
  #doubtful = false;

  constructor(files: TrustedFiles, onDone: (baton: Baton) => void) {
    this.#files = files;
    this.#onDone = onDone;
  }

  /** The last baton that was valid and believed. */
  get known(): Baton {
    return parseBaton(this.#files.read(BATON_FILE));
  }

  /** Whether the file now says something else, or nothing valid. */
  isEdited(): boolean {
    try {
      return !isDeepStrictEqual(parseBaton(readBusFile(this.#files.repo, BATON_FILE)), this.known);
    } catch {
      return true;
    }
  }

  /** Picks up an edit. An invalid one throws, and so is never written over. */
  current(): Baton {
    if (this.isEdited()) {
      const text = readBusFile(this.#files.repo, BATON_FILE);
      // Mending the field that is named must not vouch for the rest of a role's edit.
      this.#doubtful ||= this.#files.mayBeByRole(BATON_FILE);
      if (text !== null || !this.#doubtful) parseBaton(text);
      if (this.#doubtful) this.#doubt({ [BATON_FILE]: text });
      else this.#files.trust(BATON_FILE, text);
    }
    this.#doubtful = false;
    const { gate } = this.known;
    if (gate?.answer) this.release({ option: gate.answer, message: gate.note }, "a hand edit");
    return this.known;
  }

  /** Call straight after `current`. */
  move(event: LoopEvent): void {
    const before = this.known;
    const after = move(before, event);
    if (after === before) return;
    this.#files.write(BATON_FILE, formatBaton(after));
    if (before.gate && !after.gate) this.#files.doubted = null;
    if (after.state === "done" && before.state !== "done") this.#onDone(after);
  }

  /** Takes over a person's changes to these files. False if the loop is now held for one that may be a role's. */
  review(paths: string[]): boolean {
    const edits = this.#files.review(paths);
    const areClean = !Object.keys(edits).length;
    if (!areClean) this.#doubt(edits);
    return areClean;
  }

  /** Holds the loop until a person has said whether these edits are theirs. */
  #doubt(edits: Texts): void {
    const files = this.#files;
    const asking = this.known.gate?.options.some(({ effect }) => effect === "undo") ? files.doubted : null;
    // The baton is on both sides, so that either answer brings back a gate that this one covers.
    const paths = [BATON_FILE, ...Object.keys(edits)];
    const undo = { ...Object.fromEntries(paths.map((path) => [path, files.read(path)])), ...asking?.undo };
    const keep = { ...undo, ...asking?.keep, ...edits };
    files.doubted = { keep, undo };
    this.move({ type: "held", gate: askAboutEdits(files.repo, undo, keep) });
  }

  /** Throws unless the answer fits the gate that is open. */
  check({ option, files = [] }: Release): { gate: Gate; chosen: Gate["options"][number] } {
    const baton = this.known;
    const { gate } = baton;
    if (!gate) throw new AppError("wrong_moment", "No gate is open. See `pocketdeck loop status`.");
    const chosen = findOption(gate, option);
    const labels = gate.options.map(({ label }) => `"${label}"`).join(", ");
    if (!chosen) throw new AppError("bad_answer", `This gate's options are ${labels}. Name one of them.`);
    const folder = roundFile(baton, "attachments/");
    const isAttached = (file: string): boolean =>
      file.startsWith(folder) &&
      !file.includes("/", folder.length) &&
      existsSync(busPath(this.#files.repo, file));
    if (!files.every(isAttached)) throw new AppError("bad_answer", "A file is not there. Attach it again.");
    return { gate, chosen };
  }

  release(answer: Release, by: string): void {
    const files = this.#files;
    const { gate, chosen } = this.check(answer);
    const attached = (answer.files ?? []).map((file) => `Attached: ${BUS}/${file}`);
    const note = [answer.message, ...attached].filter(Boolean).join("\n");
    if (this.known.ticket) {
      const path = roundFile(this.known, "gates.md");
      const entry = `## ${gate.question}\n\n**${chosen.label}**, by ${by}, ${new Date().toISOString()}\n\n${note}`;
      files.write(path, `${files.read(path) ?? ""}${entry.trim()}\n\n`);
      if (chosen.effect === "fail") addToRecord(files, this.known, { failedOnDevice: true });
    }
    const { doubted } = files;
    if (doubted && (chosen.effect === "keep" || chosen.effect === "undo")) {
      const { paused } = this.known;
      const side = doubted[chosen.effect];
      // The baton goes last: until then, a crash leaves the question open.
      for (const [path, text] of Object.entries(side)) if (path !== BATON_FILE) files.write(path, text);
      files.write(BATON_FILE, side[BATON_FILE] ?? doubted.undo[BATON_FILE] ?? null);
      files.doubted = null;
      if (paused) this.move({ type: "pause" });
      return;
    }
    const { maxRounds } = loopConfigOrDefaults(files.read(CONFIG_FILE));
    this.move({ type: "release", option: chosen, note, maxRounds });
  }
}
