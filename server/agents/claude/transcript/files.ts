import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import type { TranscriptFile } from "../../transcripts.ts";
import { knownAccounts } from "../settings/accounts.ts";

const SubagentMeta = z.object({ toolUseId: z.string() });

/** Anything else would be read by `--resume` as a search term, or as a flag. */
export function isConversationId(text: string): boolean {
  return z.guid().safeParse(text).success;
}

export function resumeArguments(conversationId: string): string[] {
  return ["--resume", conversationId];
}

/** Claude Code makes its folders late, and clears old ones away. */
async function pathsIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

/** Every conversation of every account and project. */
export async function listTranscripts(): Promise<TranscriptFile[]> {
  const folders = knownAccounts().map((account) => join(account, "projects"));
  const projects = (await Promise.all(folders.map(pathsIn))).flat();
  const paths = (await Promise.all(projects.map(pathsIn))).flat();
  const files = paths.map(async (path) => {
    const conversationId = basename(path, ".jsonl");
    const file = isConversationId(conversationId) ? await stat(path).catch(() => undefined) : undefined;
    return file?.isFile() ? [{ conversationId, path, updatedAt: file.mtimeMs }] : [];
  });
  // Accounts may share their conversations through a symlink.
  const found = (await Promise.all(files)).flat().reverse();
  const distinct = new Map(found.map((file) => [file.conversationId, file]));
  return [...distinct.values()];
}

/** The transcript of the subagent that a call started, once it has one. */
export async function findSubagentTranscript(parent: string, callId: string): Promise<string | null> {
  for (const path of await pathsIn(join(parent.replace(/\.jsonl$/, ""), "subagents"))) {
    if (!path.endsWith(".meta.json")) continue;
    const meta = parseJson(await readFile(path, "utf8").catch(() => ""), SubagentMeta);
    if (meta?.toolUseId === callId) return path.replace(/\.meta\.json$/, ".jsonl");
  }
  return null;
}
