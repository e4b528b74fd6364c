import type { Patch } from "./patch.ts";

const SUBMODULE = "160000";
const KINDS: Record<string, string> = {
  "100644": "a plain file",
  "100755": "an executable file",
  "120000": "a symlink",
  [SUBMODULE]: "a submodule",
};

export function isSubmodule({ oldMode, newMode }: Patch): boolean {
  return (oldMode ?? newMode) === SUBMODULE && (newMode ?? oldMode) === SUBMODULE;
}

function submoduleFact({ hunks }: Patch): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const [before, after] = ["-", "+"].map((sign) =>
    lines
      .find((line) => line.startsWith(sign))
      ?.split(" ")[2]
      ?.slice(0, 10),
  );
  if (before && after) return `Submodule moved from ${before} to ${after}.`;
  return after ? `Submodule added at ${after}.` : `Submodule removed. It was at ${before}.`;
}

function modeFact({ oldMode, newMode }: Patch): string | undefined {
  const kind = (mode: string): string => `${KINDS[mode] ?? "a file"} (${mode})`;
  if (oldMode && newMode && oldMode !== newMode) return `Changed from ${kind(oldMode)} to ${kind(newMode)}.`;
  if ((oldMode ?? newMode) === "120000") return "A symlink. Its line is where it points.";
  return !oldMode && newMode === "100755" ? "An executable file (100755)." : undefined;
}

/** What a patch changes beside its lines, in sentences. */
export function factsOf(patch: Patch): string[] {
  if (isSubmodule(patch)) return [submoduleFact(patch)];
  const isEmpty = !patch.binary && !patch.hunks.length && Boolean(patch.oldMode) !== Boolean(patch.newMode);
  const facts = [modeFact(patch), isEmpty ? "An empty file." : undefined];
  return facts.filter((fact) => fact !== undefined);
}
