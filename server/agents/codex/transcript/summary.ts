import { MAX_ROLLOUT_CHAIN } from "../../../../shared/agents/limits.ts";
import { readEdges } from "../../transcript-reading.ts";
import type { TranscriptSummary } from "../../transcripts.ts";
import { contentOf } from "./entries.ts";
import { findRollout, nameOf } from "./files.ts";
import { type RolloutRecord, readRecord } from "./records.ts";

const OF_INTEREST = /"type":\s*"(session_meta|UserMessage|user_message)"/;

/** What Codex's own picker lists. Its terminal calls itself `vscode` to the app server. */
const INTERACTIVE = ["cli", "vscode"];

function recordsIn(text: string): RolloutRecord[] {
  return text.split("\n").flatMap((line) => (OF_INTEREST.test(line) && readRecord(line)) || []);
}

const isPrompt = ({ type }: RolloutRecord): boolean => type !== "session_meta";

export function summariseRollout(path: string, depth = 0): TranscriptSummary | undefined {
  const [meta, ...prompts] = readEdges(path, recordsIn, isPrompt)?.head ?? [];
  if (meta?.type !== "session_meta") return undefined;
  const base = meta.history_base && depth < MAX_ROLLOUT_CHAIN && findRollout(meta.history_base.thread_id);
  const own = prompts.flatMap(contentOf).find((content) => content.kind === "prompt");
  const inherited = base && summariseRollout(base, depth + 1)?.firstPrompt;
  const firstPrompt = inherited || (own && "text" in own ? own.text : null);
  const isListed = INTERACTIVE.includes(meta.source) && (firstPrompt || prompts.length);
  return {
    title: nameOf(meta.id),
    firstPrompt,
    cwd: meta.cwd,
    branch: meta.git?.branch,
    listedAs: isListed ? (firstPrompt ?? "Untitled") : null,
    headless: meta.source === "exec",
    // The app server tells both, of every session.
    mode: null,
    failure: null,
  };
}
