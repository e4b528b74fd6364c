import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { createPatch } from "diff";
import { AppError } from "../../shared/errors.ts";
import { type Baton, findOption, type Gate } from "../../shared/loop/baton.ts";
import type { Release } from "../../shared/loop/contract.ts";
import { editGate } from "../../shared/loop/gates.ts";
import { MAX_SHOWN_EDIT_CHARACTERS } from "../../shared/loop/limits.ts";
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
  writeBusFile,
} from "./bus.ts";
import { loopConfigOrDefaults } from "./config.ts";
import type { Texts } from "./tables.ts";
import type { TrustedFiles } from "./trusted-files.ts";

// Two texts that share nothing take quadratic time to compare.
const DIFF_OPTIONS = { context: 1, timeout: 200 };

/** The only writer of the baton. Nothing here waits, so no edit can fall between a read and its write. */
export class BatonKeeper {
  readonly #files: TrustedFiles;
  readonly #onDone: (baton: Baton) => void;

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
      const doubtful = this.#files.mayBeByRole(BATON_FILE);
      if (text !== null || !doubtful) parseBaton(text);
      if (doubtful) this.doubt({ [BATON_FILE]: text });
      else this.#files.trust(BATON_FILE, text);
    }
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

  /** Holds the loop until a person has said whether these edits are theirs. */
  doubt(edits: Texts): void {
    const files = this.#files;
    const asking = this.known.gate?.options.some(({ effect }) => effect === "undo") ? files.doubted : null;
    const keep = { ...asking?.keep, ...edits };
    const paths = Object.keys(keep);
    const undo = { ...Object.fromEntries(paths.map((path) => [path, files.read(path)])), ...asking?.undo };
    files.doubted = { keep, undo };
    const patchOf = (path: string): string =>
      createPatch(path, undo[path] ?? "", keep[path] ?? "", "", "", DIFF_OPTIONS)?.replace(
        /^Index.*\n=+\n/,
        "",
      ) ?? `${path} is now:\n${keep[path]}`;
    const patch = paths.map(patchOf).join("\n");
    const file = `set-aside/${Date.now()}.diff`;
    writeBusFile(files.repo, file, patch);
    const evidence =
      patch.length > MAX_SHOWN_EDIT_CHARACTERS
        ? `The change is too long to show. Read ${BUS}/${file}.`
        : patch;
    this.move({
      type: "held",
      gate: editGate(
        paths.map((path) => `${BUS}/${path}`),
        evidence,
      ),
    });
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
    }
    const settled = (chosen.effect === "keep" || chosen.effect === "undo") && files.doubted?.[chosen.effect];
    for (const [path, text] of Object.entries(settled || {})) {
      if (path !== BATON_FILE || text !== null) files.write(path, text);
    }
    if (settled && settled[BATON_FILE]) return;
    const { maxRounds } = loopConfigOrDefaults(files.read(CONFIG_FILE));
    this.move({ type: "release", option: chosen, note, maxRounds });
  }
}
