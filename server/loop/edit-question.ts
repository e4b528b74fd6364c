import { createPatch } from "diff";
import type { Gate } from "../../shared/loop/baton.ts";
import { editGate } from "../../shared/loop/gates.ts";
import { MAX_SHOWN_EDIT_CHARACTERS } from "../../shared/loop/limits.ts";
import { BUS, nameFiles, writeBusFile } from "./bus.ts";
import type { Texts } from "./tables.ts";

// The timeout is there because two texts that share nothing take quadratic time to compare.
const DIFF_OPTIONS = { context: 1, timeout: 200 };

/** The gate that shows edits which may be a role's. Their diff is kept, so that undoing them loses nothing. */
export function askAboutEdits(repo: string, before: Texts, after: Texts): Gate {
  const paths = Object.keys(after).filter((path) => after[path] !== before[path]);
  const patchOf = (path: string): string => {
    const patch = createPatch(
      path,
      before[path] ?? "",
      after[path] ?? "",
      undefined,
      undefined,
      DIFF_OPTIONS,
    );
    return patch?.replace(/^Index.*\n=+\n/, "") ?? `${path} is now:\n${after[path]}`;
  };
  const patch = paths.map(patchOf).join("\n");
  const file = `set-aside/${Date.now()}.diff`;
  writeBusFile(repo, file, patch);
  const isShort = patch.length <= MAX_SHOWN_EDIT_CHARACTERS;
  const evidence = isShort ? patch.trimEnd() : `The change is too long to show. Read ${BUS}/${file}.`;
  const deleted = paths.filter((path) => after[path] === null);
  if (deleted.length < 2)
    return editGate(`${nameFiles(paths.map((path) => `${BUS}/${path}`))} changed`, evidence);
  const recommendation = `Undo it. If a build runs git clean -x, add -e ${BUS} to that command first.`;
  return { ...editGate(`Files in ${BUS} were deleted or changed`, evidence), recommendation };
}
