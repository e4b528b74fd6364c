import type { Excerpt, Latest, Stretch } from "../../shared/sessions/conversation/contract.ts";
import type { Cursor } from "../platform/lines.ts";
import type { AgentSession } from "./session.ts";

export interface Transcript {
  path: string;
  ofSubagent: boolean;
}

export interface TranscriptFile {
  conversationId: string;
  path: string;
  updatedAt: number;
}

export interface TranscriptSummary {
  title: string | null;
  firstPrompt: string | null;
  /** Where it began, which is where it is resumed. */
  cwd: string | null;
  /** Its name in a list, if it has no title. Null for one that the agent's own picker leaves out. */
  listedAs: string | null;
  branch?: string;
  headless: boolean;
  /** The permission mode of the latest prompt. */
  mode: string | null;
  /** Set when the last message is a failed call to the model. */
  failure: { reason: string; at: number } | null;
}

export interface Picture {
  /** A media type that can hold no script. */
  type: string;
  bytes: Buffer<ArrayBuffer>;
}

export interface PastReply {
  text: string;
  at: number;
}

export const NO_LATEST: Latest = {
  reply: null,
  model: null,
  contextTokens: null,
  contextLimit: null,
  costUsd: null,
  limits: [],
};

/** An agent's conversations, each named by the path of the file that it is kept in. */
export interface Transcripts {
  /** For an agent that writes a call down up to this long after it has asked about it. */
  callLagMs?: number;
  find(conversationId: string): string | null;
  /** Whether an id that came from outside is safe to look up and to resume. */
  isConversationId(text: string): boolean;
  /** Of every account and project. */
  list(): Promise<TranscriptFile[]>;
  /** Quick, however long the conversation. Undefined if it cannot be read. */
  summarise(path: string): TranscriptSummary | undefined;
  /** One page. */
  read(transcript: Transcript, cursor: Cursor): Promise<Omit<Stretch, "transcript">>;
  /** Of the `picture` entry that has this offset and index. */
  picture?(path: string, offset: number, index: number): Promise<Picture | undefined>;
  latest(path: string): Promise<Latest>;
  /** The reply that it ends with. Null if it ends otherwise; undefined if it cannot be read. */
  lastReply(path: string): Promise<PastReply | null | undefined>;
  /** The transcript of the subagent that a call started, once it has one. */
  findSubagent?(parent: string, callId: string): Promise<string | null>;
  /** The prompts that the agent has taken and not yet read, wherever they were typed. */
  queued?(session: AgentSession): Promise<Excerpt[]>;
}
