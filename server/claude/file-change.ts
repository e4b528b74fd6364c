import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { hunksBetween } from "../../shared/hunks.ts";
import type { Action, PermissionDetail } from "../../shared/inbox/contract.ts";
import { MAX_DETAIL_BYTES } from "../../shared/inbox/limits.ts";
import type { ToolCall } from "./hook-events.ts";

const Write = z.object({ file_path: z.string(), content: z.string() });
const Edit = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

/** `text` is null for a file that is there but is too large, unreadable or not a plain file. */
function current(path: string): { text: string | null } | undefined {
  try {
    const file = statSync(path, { throwIfNoEntry: false });
    return (
      file && { text: file.isFile() && file.size <= MAX_DETAIL_BYTES ? readFileSync(path, "utf8") : null }
    );
  } catch {
    return { text: null };
  }
}

export interface Shown {
  action: Action;
  /** The keys of the call's input that the action accounts for. */
  covers: string[];
  /** What the action cannot show. */
  caveats?: PermissionDetail["fields"];
}

const UNSEEN = {
  name: "present content",
  value: "Too large or unreadable to show. All of it will be replaced.",
};

/** The diff that a call will make. */
export function fileChangeOf({ tool, input }: ToolCall): Shown | undefined {
  const write = tool === "Write" && Write.safeParse(input).data;
  if (write) {
    const file = current(write.file_path);
    const hunks = hunksBetween(file?.text ?? "", write.content);
    const action: Action = {
      type: "diff",
      path: write.file_path,
      change: file ? "overwrite" : "create",
      hunks,
    };
    return { action, covers: Object.keys(write), caveats: file?.text === null ? [UNSEEN] : [] };
  }
  const edit = tool === "Edit" && Edit.safeParse(input).data;
  if (!edit) return undefined;
  const { file_path: path, old_string: from, new_string: to, replace_all: everywhere } = edit;
  // Claude Code matches across CRLF, and keeps the file's line endings.
  const text = current(path)?.text?.replaceAll("\r\n", "\n");
  const fitsInMemory = text && (!everywhere || text.split(from).length * to.length <= MAX_DETAIL_BYTES);
  const inPlace = from && fitsInMemory && text.includes(from);
  const hunks = inPlace
    ? hunksBetween(text, everywhere ? text.replaceAll(from, () => to) : text.replace(from, () => to))
    : hunksBetween(from && `${from}\n`, to && `${to}\n`);
  const covers = Object.keys(edit).filter((key) => key !== "replace_all" || !everywhere);
  return { action: { type: "diff", path, change: "edit", hunks }, covers };
}
