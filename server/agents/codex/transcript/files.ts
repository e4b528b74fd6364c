// Codex keeps a thread in a "rollout": sessions/YEAR/MONTH/DAY/rollout-TIME-THREAD.jsonl. Going back to an
// earlier prompt starts another, named rollout-TIME-THREAD_ROLLOUT.jsonl.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import type { TranscriptFile } from "../../transcripts.ts";
import { codexHome } from "../settings/home.ts";

const NAME = /rollout-[\dT-]{19}-([\da-f-]{36})(_[\da-f-]{36})?\.jsonl$/;

const IndexLine = z.object({ id: z.string(), thread_name: z.string() });

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Folders and files are named by their time, so this looks at the newest first. */
function newest(folder: string, fits: (name: string) => boolean): string | null {
  for (const name of namesIn(folder).sort().reverse()) {
    const path = join(folder, name);
    const found = /^\d+$/.test(name) ? newest(path, fits) : fits(name) && path;
    if (found) return found;
  }
  return null;
}

/** The rollout that a thread goes on in. */
export function findThread(threadId: string): string | null {
  return newest(join(codexHome(), "sessions"), (name) => NAME.exec(name)?.[1] === threadId);
}

/** A thread's first rollout has the thread's id. */
export function findRollout(rolloutId: string): string | null {
  const fits = (name: string): boolean => name.endsWith(`${rolloutId}.jsonl`);
  return newest(join(codexHome(), "sessions"), fits) ?? newest(join(codexHome(), "archived_sessions"), fits);
}

export async function listThreads(): Promise<TranscriptFile[]> {
  const folder = join(codexHome(), "sessions");
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const current = new Map(names.sort().map((name) => [NAME.exec(name)?.[1], join(folder, name)]));
  const files = [...current].map(async ([conversationId, path]) => {
    const file = conversationId && (await stat(path).catch(() => undefined));
    return file ? [{ conversationId, path, updatedAt: file.mtimeMs }] : [];
  });
  return (await Promise.all(files)).flat();
}

let index = { version: "", names: new Map<string, string>() };

/** The title that Codex or a person last gave a thread. */
export function nameOf(threadId: string): string | null {
  const path = join(codexHome(), "session_index.jsonl");
  try {
    const { size, mtimeMs } = statSync(path);
    const version = `${size} ${mtimeMs}`;
    if (version !== index.version) {
      const lines = readFileSync(path, "utf8")
        .split("\n")
        .flatMap((line) => parseJson(line, IndexLine) ?? []);
      index = { version, names: new Map(lines.map(({ id, thread_name }) => [id, thread_name])) };
    }
    return index.names.get(threadId) || null;
  } catch {
    return null;
  }
}
