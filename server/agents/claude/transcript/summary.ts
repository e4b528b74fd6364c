import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../platform/json.ts";
import { readEdges } from "../../transcript-reading.ts";
import type { TranscriptSummary } from "../../transcripts.ts";
import { knownAccounts } from "../settings/accounts.ts";
import { isHeadless, isLeftOutOfPicker } from "./entrypoints.ts";
import { describeFailure } from "./failures.ts";
import { typedByPerson, typedText } from "./text.ts";

const OF_INTEREST = /"type":\s*"(user|assistant|ai-title|custom-title|summary)"/;

const Entry = z.object({
  type: z.string(),
  customTitle: z.string().optional(),
  aiTitle: z.string().optional(),
  summary: z.string().optional(),
  cwd: z.string().optional(),
  gitBranch: z.string().optional().catch(undefined),
  teamName: z.string().optional().catch(undefined),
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

function entriesIn(text: string): Entry[] {
  return text.split("\n").flatMap((line) => (OF_INTEREST.test(line) && parseJson(line, Entry)) || []);
}

function isMessage({ type, isSidechain }: Entry): boolean {
  return (type === "user" || type === "assistant") && !isSidechain;
}

function userTextOf({ type, isMeta, message }: Entry): string | null {
  if (type !== "user" || isMeta || !message) return null;
  const { content } = message;
  return typeof content === "string" ? content : (content.find(({ text }) => text)?.text ?? null);
}

function promptOf(entry: Entry): string | null {
  return typedByPerson(userTextOf(entry));
}

/** The first prompt, or else the first command. A picture alone has no words. */
function openingOf(messages: Entry[]): string {
  const commands = messages.map((entry) => typedByPerson(typedText(userTextOf(entry) ?? "")));
  return (messages.map(promptOf).find(Boolean) ?? commands.find(Boolean))?.trim() ?? "Untitled";
}

/** Reads only the two ends, so the cost does not grow with the conversation. */
export function summariseTranscript(path: string): TranscriptSummary | undefined {
  const edges = readEdges(path, entriesIn, promptOf);
  if (!edges) return undefined;
  const entries = [...edges.head, ...edges.tail];
  const messages = entries.filter(isMessage);
  const latest = (key: "customTitle" | "aiTitle" | "summary"): string | undefined =>
    entries.findLast((entry) => entry[key])?.[key];
  const last = messages.at(-1);
  return {
    title: latest("customTitle") ?? latest("aiTitle") ?? latest("summary") ?? null,
    firstPrompt: messages.map(promptOf).find(Boolean) ?? null,
    cwd: edges.head.filter(isMessage).find(({ cwd }) => cwd)?.cwd ?? null,
    branch: last?.gitBranch,
    listedAs: last && !last.teamName && !isLeftOutOfPicker(last.entrypoint) ? openingOf(messages) : null,
    headless: isHeadless(last?.entrypoint),
    mode: messages.findLast(({ permissionMode }) => permissionMode)?.permissionMode ?? null,
    failure: last?.isApiErrorMessage
      ? { reason: describeFailure(last.error), at: Date.parse(last.timestamp ?? "") }
      : null,
  };
}
