import { z } from "zod";
import type { FileChange } from "../../../../shared/inbox/contract.ts";
import { hunksBetween } from "../../../../shared/platform/hunks.ts";
import { readTargetFile } from "../../target-file.ts";
import { hunksOf } from "../calls/patches.ts";
import type { FileUpdate } from "../threads/protocol.ts";
import { patchTitle } from "../threads/titles.ts";
import { type Ask, fieldsOf, permissionCard } from "./ask.ts";

const Params = z.object({ reason: z.string().nullish(), grantRoot: z.string().nullish() });

const DECISIONS = { allow: "accept", always: "acceptForSession" } as Record<string, string | undefined>;

/** `unseen` is a file that would be replaced, and whose present text the diff does not show. */
async function describe(update: FileUpdate, project: string): Promise<{ file: FileChange; unseen?: string }> {
  const { path, kind, diff } = update;
  if (kind.type === "delete") return { file: { path, change: "delete", hunks: hunksBetween(diff, "") } };
  if (kind.type === "add") {
    // Codex calls it adding even when the file is there.
    const present = await readTargetFile(path, project);
    const hunks = hunksBetween(present?.text ?? "", diff);
    const file = { path, change: present ? "overwrite" : "create", hunks } as const;
    return { file, unseen: present?.text === null ? path : undefined };
  }
  const movedTo = kind.move_path ?? undefined;
  const unseen = movedTo && (await readTargetFile(movedTo, project)) && movedTo;
  return { file: { path, change: "edit", hunks: hunksOf(kind.type, diff), movedTo }, unseen };
}

export async function askAboutFiles(params: unknown, updates: FileUpdate[], project: string): Promise<Ask> {
  const { reason, grantRoot } = Params.parse(params);
  const described = await Promise.all(updates.map((update) => describe(update, project)));
  const files = described.map(({ file }) => file);
  const paths = files.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path));
  const [first, ...others] = files;
  const doubt = grantRoot ? "It asks to write in a whole folder." : undefined;
  return {
    card: permissionCard(patchTitle(updates), {
      tool: "Edit",
      action: first && !others.length ? { type: "diff", ...first } : { type: "diffs", files },
      description: reason ?? null,
      fields: fieldsOf({
        "replaces, unseen": described.flatMap(({ unseen }) => unseen ?? []).join("\n") || undefined,
        "may then write in": grantRoot,
      }),
      always: { rules: paths.map((path) => `Edit ${path}`), scope: "for this session" },
    }),
    acts: paths.map((path) => ({ tool: "Edit", type: "write", path, doubt })),
    resultFor: ({ decision = "deny" }) => ({ decision: DECISIONS[decision] ?? "decline" }),
  };
}
