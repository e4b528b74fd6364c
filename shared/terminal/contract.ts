import { z } from "zod";
import { Done } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import {
  MAX_COLUMNS,
  MAX_PROMPT_CHARACTERS,
  MAX_ROWS,
  MAX_SNIPPET_CHARACTERS,
  MAX_UPLOAD_BYTES,
  MAX_WATCHED_SCREENS,
} from "./limits.ts";

export const NewPrompt = z.object({
  text: z
    .string()
    .min(1)
    .max(MAX_PROMPT_CHARACTERS)
    // An escape could end the paste early, and have the rest taken for keys.
    .refine((text) => !/[^\P{Cc}\t\n\r]/u.test(text), "must not hold control characters"),
  /** Chosen by the sender. A retry with the same id sends nothing twice. */
  id: z.string().min(1).max(100),
  /** The sender knows that the agent has ended, and means the text for what is left in the pane. */
  afterEnd: z.boolean().optional(),
  /** Refuses a pane that runs another program, such as a shell, which would run the text. */
  agentOnly: z.boolean().optional(),
});
export type NewPrompt = z.infer<typeof NewPrompt>;

const Size = z.object({
  columns: z.coerce.number<number>().int().min(2).max(MAX_COLUMNS),
  rows: z.coerce.number<number>().int().min(1).max(MAX_ROWS),
});
export type Size = z.infer<typeof Size>;

export const Attach = Size.partial().extend({
  /** Names the terminal in its page, so that a reconnection replaces the socket that died. */
  terminal: z.string().min(1).max(100),
  /** `desk` is a desktop terminal, a tmux client like any other. A `viewer` follows the window's size. */
  seat: z.enum(["desk", "viewer"]),
  /** A desktop terminal that is hidden has no say in the window's size. */
  hidden: z.stringbool().optional(),
});
export type Attach = z.infer<typeof Attach>;

const Ping = z.object({ type: z.literal("ping") });
const Pong = z.object({ type: z.literal("pong") });
const Credit = z.object({ type: z.literal("credit"), amount: z.number().int().positive() });

/** A terminal's text frames. Its binary frames are input one way, and output the other. */
export const TerminalRequest = z.discriminatedUnion("type", [
  Ping,
  Credit,
  /** Gives the window this size. From a viewer, it is "fit to this device". */
  Size.extend({ type: z.literal("size") }),
  z.object({ type: z.literal("release") }),
  /** Brings the session's own window to the front of a desktop terminal, and its pane unless `windowOnly`. */
  z.object({
    type: z.literal("select"),
    windowOnly: z.boolean().optional(),
    ticket: z.number().int(),
  }),
  /**
   * The page's focus has left this terminal. Until the next `select`, late input reaches its pane without
   * leaving that one active.
   */
  z.object({ type: z.literal("leave") }),
]);
export type TerminalRequest = z.infer<typeof TerminalRequest>;

export const TerminalNews = z.discriminatedUnion("type", [
  Pong,
  /** A long paste is still arriving, with any ping behind it. */
  z.object({ type: z.literal("receiving") }),
  /** The latest `select` has been carried out. */
  z.object({ type: z.literal("selected"), ticket: z.number().int() }),
  /** To a viewer: the size of the output that follows. */
  Size.extend({ type: z.literal("size"), fitted: z.boolean() }),
  /** To a viewer: what hides the program's screen now, such as copy mode or another pane's zoom. */
  z.object({ type: z.literal("covered"), by: z.enum(["mode", "zoom"]).nullable() }),
]);
export type TerminalNews = z.infer<typeof TerminalNews>;

export const GlanceRequest = z.discriminatedUnion("type", [
  Ping,
  Credit,
  z.object({ type: z.literal("watch"), sessionIds: z.array(z.string().max(100)).max(MAX_WATCHED_SCREENS) }),
]);
export type GlanceRequest = z.infer<typeof GlanceRequest>;

/** The glance's binary frames each hold a list of these, as JSON. */
export const ScreenChange = Size.extend({
  sessionId: z.string(),
  /** The rows that differ from the last sent, by number. Each starts from the default colours. */
  lines: z.record(z.string(), z.string()),
});
export type ScreenChange = z.infer<typeof ScreenChange>;

const Snippet = z.object({ id: z.string(), text: z.string().trim().min(1).max(MAX_SNIPPET_CHARACTERS) });
const Snippets = z.object({ snippets: z.array(Snippet) });

export const TERMINAL_ROUTES = {
  /** Succeeds once the agent is seen to have taken the text. */
  "POST /api/sessions/:id/prompt": {
    access: "full",
    body: NewPrompt,
    reply: Done,
    maxBodyBytes: 1024 * 1024,
  },
  /** Empties the agent's own box, if it still holds the `typed` that came with a refusal. */
  "POST /api/sessions/:id/clear-prompt": {
    access: "full",
    body: z.object({ typed: z.string().max(MAX_PROMPT_CHARACTERS) }),
    reply: Done,
    maxBodyBytes: 1024 * 1024,
  },
  /** Lower roles get no tmux client at all: they watch through the glance. */
  "GET /api/sessions/:id/terminal": {
    access: "full",
    query: Attach,
    socket: TerminalRequest,
    news: TerminalNews,
  },
  "GET /api/sessions/:id/scrollback": { access: "full", reply: z.object({ text: z.string() }) },
  "GET /api/glance": {
    access: "view",
    reach: "handler",
    socket: GlanceRequest,
    passkey: false,
    audit: false,
  },
  /** The body is the file itself. */
  "POST /api/uploads": {
    access: "full",
    query: z.object({ name: z.string().max(1000) }),
    reply: z.object({ path: z.string() }),
    maxBodyBytes: MAX_UPLOAD_BYTES,
  },
  "GET /api/snippets": { access: "full", reach: "home", reply: Snippets },
  "POST /api/snippets": {
    access: "full",
    reach: "home",
    body: Snippet.pick({ text: true }),
    reply: Snippets,
  },
  "DELETE /api/snippets/:id": { access: "full", reach: "home", reply: Snippets },
} as const satisfies RouteTable;
