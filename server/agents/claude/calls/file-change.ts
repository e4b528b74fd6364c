import { z } from "zod";
import type { Action, PermissionDetail } from "../../../../shared/inbox/contract.ts";
import { MAX_DETAIL_BYTES } from "../../../../shared/inbox/limits.ts";
import { hunksBetween } from "../../../../shared/platform/hunks.ts";
import { readTargetFile, type TargetFile } from "../../target-file.ts";
import type { ToolCall } from "./tools.ts";

const Write = z.object({ file_path: z.string(), content: z.string() });
const Edit = z.object({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

/** Undefined if the call changes no file, or one that is not there yet. */
export async function readTarget(
  { tool, input }: ToolCall,
  project: string,
): Promise<TargetFile | undefined> {
  const path = input.file_path;
  if ((tool !== "Write" && tool !== "Edit") || typeof path !== "string") return undefined;
  return readTargetFile(path, project);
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
export function fileChangeOf({ tool, input }: ToolCall, file: TargetFile | undefined): Shown | undefined {
  const write = tool === "Write" && Write.safeParse(input).data;
  if (write) {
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
  const text = file?.text?.replaceAll("\r\n", "\n");
  const fitsInMemory = text && (!everywhere || text.split(from).length * to.length <= MAX_DETAIL_BYTES);
  const inPlace = from && fitsInMemory && text.includes(from);
  const hunks = inPlace
    ? hunksBetween(text, everywhere ? text.replaceAll(from, () => to) : text.replace(from, () => to))
    : hunksBetween(from && `${from}\n`, to && `${to}\n`);
  const covers = Object.keys(edit).filter((key) => key !== "replace_all" || !everywhere);
  return { action: { type: "diff", path, change: "edit", hunks }, covers };
}
