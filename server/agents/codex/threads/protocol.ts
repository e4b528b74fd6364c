// What the app server says of threads, as far as it is read here. Other fields are ignored.
import { z } from "zod";

export const OfThread = z.object({ threadId: z.string() });

export const ThreadStatus = z.object({ type: z.string(), activeFlags: z.array(z.string()).default([]) });
export type ThreadStatus = z.infer<typeof ThreadStatus>;

export const ThreadInfo = z.object({
  id: z.string(),
  cwd: z.string(),
  status: ThreadStatus,
  path: z.string().nullish(),
  /** When it was last prompted, or else made, in seconds. */
  recencyAt: z.number().nullish(),
  ephemeral: z.boolean().nullish(),
  parentThreadId: z.string().nullish(),
  attachedToThreadId: z.string().nullish(),
  source: z.unknown().optional(),
  agentRole: z.string().nullish(),
  agentNickname: z.string().nullish(),
  model: z.string().nullish(),
  reasoningEffort: z.string().nullish(),
});
export type ThreadInfo = z.infer<typeof ThreadInfo>;

export const WithThread = z.object({ thread: ThreadInfo });

export const FileUpdate = z.object({
  path: z.string(),
  kind: z.object({ type: z.enum(["add", "delete", "update"]), move_path: z.string().nullish() }),
  /** Hunks for an update, and otherwise the file's whole text. */
  diff: z.string(),
});
export type FileUpdate = z.infer<typeof FileUpdate>;

const Text = z.string().optional().catch(undefined);

/** One step of a turn. Which fields it has depends on its type. */
export const TurnItem = z.object({
  type: z.string(),
  id: z.string(),
  status: Text,
  text: Text,
  command: Text,
  server: Text,
  tool: Text,
  query: Text,
  clientId: Text,
  content: z
    .array(z.object({ text: Text }))
    .optional()
    .catch(undefined),
  changes: z.array(FileUpdate).optional().catch(undefined),
});
export type TurnItem = z.infer<typeof TurnItem>;

export const ItemNews = OfThread.extend({ item: TurnItem });

export const Turn = z.object({
  id: z.string(),
  status: z.string(),
  items: z.array(TurnItem).default([]),
  /** These two are in whole seconds. */
  startedAt: z.number().nullish(),
  completedAt: z.number().nullish(),
  error: z.object({ message: z.string() }).nullish(),
});
export type Turn = z.infer<typeof Turn>;

export const TurnNews = OfThread.extend({ turn: Turn });
export const TurnPage = z.object({ data: z.array(Turn) });

const Sandbox = z.object({ type: z.string() }).optional();

/** `thread/resume` calls the sandbox by one name, and `thread/settings/updated` by the other. */
export const Settings = z.object({
  approvalPolicy: z.unknown().optional(),
  approvalsReviewer: z.string().optional(),
  sandbox: Sandbox,
  sandboxPolicy: Sandbox,
  collaborationMode: z.object({ mode: z.string() }).nullish(),
});
export type Settings = z.infer<typeof Settings>;

export const Resumed = Settings.extend({ initialTurnsPage: TurnPage.nullish() });
