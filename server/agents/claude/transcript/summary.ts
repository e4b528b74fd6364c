import { closeSync, constants, existsSync, fstatSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import type { TranscriptSummary } from "../../transcripts.ts";
import { knownAccounts } from "../settings/accounts.ts";
import { isHeadless } from "./entrypoints.ts";
import { describeFailure } from "./failures.ts";
import { typedByPerson } from "./text.ts";

// The first prompt is near the start, and Claude Code repeats the title near the end.
const EDGE_BYTES = 256 * 1024;
const OF_INTEREST = /"type":\s*"(user|assistant|ai-title|custom-title|summary)"/;

const Entry = z.object({
  type: z.string(),
  customTitle: z.string().optional(),
  aiTitle: z.string().optional(),
  summary: z.string().optional(),
  cwd: z.string().optional(),
  entrypoint: z.string().optional(),
  permissionMode: z.string().optional(),
  isMeta: z.boolean().optional(),
  isSidechain: z.boolean().optional(),
  isApiErrorMessage: z.boolean().optional(),
  error: z.string().optional().catch(undefined),
  timestamp: z.string().optional(),
  message: z
    .object({ content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]) })
    .optional(),
});
type Entry = z.infer<typeof Entry>;

export function findTranscript(conversationId: string): string | null {
  const folders = knownAccounts()
    .map((account) => join(account, "projects"))
    .filter(existsSync)
    .flatMap((projects) => readdirSync(projects).map((name) => join(projects, name)));
  return folders.map((folder) => join(folder, `${conversationId}.jsonl`)).find(existsSync) ?? null;
}

function readEdges(path: string): string {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(file);
    const piece = (start: number, length: number): string => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.toString("utf8", 0, readSync(file, bytes, 0, length, start));
    };
    return size <= 2 * EDGE_BYTES
      ? piece(0, size)
      : `${piece(0, EDGE_BYTES)}\n${piece(size - EDGE_BYTES, EDGE_BYTES)}`;
  } finally {
    closeSync(file);
  }
}

function promptOf({ type, isMeta, message }: Entry): string | null {
  if (type !== "user" || isMeta || !message) return null;
  const { content } = message;
  return typedByPerson(
    typeof content === "string" ? content : (content.find(({ text }) => text)?.text ?? null),
  );
}

/** Reads only the two ends, so the cost does not grow with the conversation. */
export function summariseTranscript(path: string): TranscriptSummary | undefined {
  let lines: string[];
  try {
    lines = readEdges(path).split("\n");
  } catch {
    return undefined;
  }
  const entries = lines.flatMap((line) => (OF_INTEREST.test(line) && parseJson(line, Entry)) || []);
  const messages = entries.filter(
    ({ type, isSidechain }) => (type === "user" || type === "assistant") && !isSidechain,
  );
  const latest = (key: "customTitle" | "aiTitle" | "summary"): string | undefined =>
    entries.findLast((entry) => entry[key])?.[key];
  const last = messages.at(-1);
  return {
    title: latest("customTitle") ?? latest("aiTitle") ?? latest("summary") ?? null,
    firstPrompt: messages.map(promptOf).find(Boolean) ?? null,
    cwd: messages.find(({ cwd }) => cwd)?.cwd ?? null,
    headless: isHeadless(last?.entrypoint),
    mode: messages.findLast(({ permissionMode }) => permissionMode)?.permissionMode ?? null,
    failure: last?.isApiErrorMessage
      ? { reason: describeFailure(last.error), at: Date.parse(last.timestamp ?? "") }
      : null,
  };
}
