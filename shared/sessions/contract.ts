import { z } from "zod";
import { Done, Instant, OwnedId, Owner, Stale } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import {
  MAX_FIRST_PROMPT_CHARACTERS,
  MAX_MODEL_CHARACTERS,
  MAX_PATH_CHARACTERS,
  MAX_TITLE_CHARACTERS,
} from "./limits.ts";

export const SessionState = z.enum(["working", "waiting", "idle", "error", "ended"]);
export type SessionState = z.infer<typeof SessionState>;

/** What not every agent can do: stop a turn, move into tmux, check its MCP servers. */
export const Ability = z.enum(["interrupt", "continue", "mcp"]);
export type Ability = z.infer<typeof Ability>;

export const Session = z.object({
  id: OwnedId,
  title: z.string(),
  state: SessionState,
  /** One short line, such as "Bash: npm test" or "Rate limit reached". */
  reason: z.string(),
  since: Instant,
  cwd: z.string(),
  /** tmux's id, such as `%3`. Null outside tmux, and once the pane is gone. */
  pane: z.string().nullable(),
  /** Whether a prompt can reach it where it is: it is in tmux, or its agent needs no terminal for that. */
  takesPrompts: z.boolean(),
  /** Such as `claude`. Null while no agent is known to run there, as in a plain shell. */
  agent: z.string().nullable(),
  /** That agent's name for people, such as "Claude Code". */
  agentLabel: z.string().nullable(),
  /** That name again, where it sets a session apart. Null for the default agent. */
  agentMark: z.string().nullable(),
  /** What that agent cannot do, so that the app does not offer it. */
  agentLacks: z.array(Ability),
  /** Set while there is a deny or an ask, if that agent runs some calls that no rule can stop. Says which. */
  notCovered: z.string().optional(),
  /** The agent's own name for its permission mode, such as `auto` or `plan`. Null until it has said. */
  mode: z.string().nullable(),
  /** The agent's config folder, such as `/Users/me/.claude`. Null until it is known. */
  account: z.string().nullable(),
  createdAt: Instant,
  machine: Owner,
  stale: Stale,
});
export type Session = z.infer<typeof Session>;

const Argument = z.string().refine((text) => !text.includes("\0"), "must not hold a NUL character");

/** How a new session's agent starts. What is left out, or empty, is as the agent's own settings have it. */
export const AgentChoices = z.object({
  prompt: Argument.trim().max(MAX_FIRST_PROMPT_CHARACTERS).optional(),
  model: z
    .string()
    .trim()
    .max(MAX_MODEL_CHARACTERS)
    .regex(/^(\w[!-~]*)?$/, "must be a model's name, such as opus")
    .optional(),
  mode: z.string().trim().max(40).optional(),
  /** A config folder, by its path or its name. */
  account: Argument.trim().max(MAX_PATH_CHARACTERS).optional(),
});
export type AgentChoices = z.infer<typeof AgentChoices>;

export const NewSession = z.object({
  cwd: Argument.trim().min(1).max(MAX_PATH_CHARACTERS),
  command: z.array(Argument).min(1).optional(),
  /** `claude` or `codex`. The default is the first that is installed. */
  agent: z.string().trim().max(40).optional(),
  ...AgentChoices.shape,
});
export type NewSession = z.infer<typeof NewSession>;

export const ContinuePreview = z.object({
  /** Why the session cannot be moved now, if it cannot. */
  obstacle: z.string().nullable(),
  /** What would end with the old process, such as a dev server's command. */
  ending: z.array(z.string()),
});
export type ContinuePreview = z.infer<typeof ContinuePreview>;

const Offers = z.array(z.object({ value: z.string(), label: z.string() }));

export const Screen = z.object({
  /** One line for each row, with SGR colour sequences. */
  text: z.string(),
  columns: z.number().int(),
  rows: z.number().int(),
});
export type Screen = z.infer<typeof Screen>;

const list = { reply: z.object({ sessions: z.array(Session) }) };
/** In the body of each route that starts a session, which would otherwise drop it and start at the home. */
export const ON_MACHINE = { machine: z.string().max(100).nullish() };

const start = { body: NewSession, reply: z.object({ session: Session }) };

export const SESSION_ROUTES = {
  "GET /api/sessions": { access: "view", lists: { field: "sessions", collection: "sessions" }, ...list },
  /** `machine` is a machine's name or id. Without it, the session starts at the home. */
  "POST /api/sessions": {
    access: "full",
    body: NewSession.extend(ON_MACHINE),
    reply: start.reply,
  },
  /** An empty title goes back to the agent's own. */
  "PATCH /api/sessions/:id": {
    access: "full",
    body: z.object({ title: z.string().normalize().trim().max(MAX_TITLE_CHARACTERS) }),
    reply: start.reply,
  },
  /** Ends a live session, or takes an ended one off the list. */
  "DELETE /api/sessions/:id": { access: "full", reply: Done },
  "GET /api/sessions/:id/screen": { access: "view", reply: Screen },
  "GET /api/sessions/:id/continue": { access: "full", passkey: false, reply: ContinuePreview },
  /** Moves an idle session into tmux, under the same id. Safe to repeat: one that is there stays as it is. */
  "POST /api/sessions/:id/continue": { access: "full", reply: start.reply },
  /** The agents that are installed, and what a new session of one can be given. The first agent and account are the defaults. */
  "GET /api/session-choices": {
    access: "full",
    passkey: false,
    query: NewSession.pick({ agent: true }),
    reply: z.object({ agents: Offers, models: Offers, modes: Offers, accounts: z.array(z.string()) }),
  },
  "GET /api/folders": {
    access: "full",
    passkey: false,
    reply: z.object({ folders: z.array(z.string()), home: z.string() }),
  },
  "GET /local/sessions": { access: "local", ...list },
  /** `env` is the whole environment that the session starts with. */
  "POST /local/sessions": {
    access: "local",
    body: NewSession.extend({ env: z.record(Argument, Argument).optional() }),
    reply: start.reply,
  },
  "GET /local/sessions/:id/pane": {
    access: "local",
    reply: z.object({ socket: z.string(), pane: z.string() }),
  },
} as const satisfies RouteTable;
