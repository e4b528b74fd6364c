import type { Parsed, ReplyOf, RouteKey } from "../../../shared/routes.ts";
import type { Call } from "../../transport/http/api.ts";

interface Facts<K extends RouteKey> {
  query: Parsed<K, "query">;
  body: Parsed<K, "body">;
  /** Undefined until it has succeeded. */
  reply: ReplyOf<K> | undefined;
}

type Wording<K extends RouteKey> = [action: string, details?: (facts: Facts<K>) => unknown[]];

/**
 * How each route reads in the log. One that is missing here is still logged, under its own name. No prompt,
 * note or file's content is quoted, since any of them may hold a secret.
 */
const WORDING: { [K in RouteKey]?: Wording<K> } = {
  "POST /api/pair": ["Paired", ({ reply }) => [reply?.device.role]],
  "DELETE /api/me": ["Unpaired itself"],
  "POST /api/invitations": ["Made a pairing code", ({ body }) => [body.role]],
  "PATCH /api/devices/:id": ["Renamed a device", ({ body }) => [body.name]],
  "DELETE /api/devices/:id": ["Revoked a device"],
  "POST /api/passkey": ["Added a passkey"],
  "POST /api/passkey/proof": ["Used its passkey"],
  "DELETE /api/passkey": ["Removed its passkey"],
  "POST /api/lock": ["Locked pocketdeck"],
  "POST /local/machines": ["Added a machine", ({ body, reply }) => [reply?.machine.name, body.host]],
  "POST /local/machines/home": ["Joined a home", ({ body }) => [body.host]],
  "DELETE /local/machines/:name": ["Removed a machine"],
  "DELETE /api/machines/:id": ["Removed a machine"],
  "DELETE /local/lock": ["Unlocked pocketdeck"],
  "POST /api/inbox/:id/answer": ["Answered", ({ body }) => [body.option ?? body.decision, body.mode]],
  "POST /api/push/subscription": ["Turned notifications on", ({ body }) => [new URL(body.endpoint).host]],
  "DELETE /api/push/subscription": ["Turned notifications off"],
  "POST /api/sessions": [
    "Started a session",
    ({ body }) => [body.cwd, body.command?.[0], body.mode, body.account],
  ],
  "POST /api/sessions/:id/continue": ["Moved a session into tmux"],
  "DELETE /api/sessions/:id": ["Ended a session"],
  "POST /api/sessions/:id/prompt": ["Sent a prompt"],
  "POST /api/sessions/:id/clear-prompt": ["Cleared what was typed at a prompt"],
  "POST /api/sessions/:id/interrupt": ["Stopped a turn"],
  "POST /api/sessions/:id/mode": ["Changed the mode", ({ body }) => [body.mode]],
  "PATCH /api/sessions/:id": ["Renamed a session", ({ body }) => [body.title]],
  "GET /api/sessions/:id/terminal": ["Opened a terminal"],
  "POST /api/sessions/:id/previews": [
    "Opened a preview",
    // The rest of the link is its secret.
    ({ body, reply }) => [`localhost:${body.port}`, reply && new URL(reply.url).host],
  ],
  "DELETE /api/sessions/:id/previews": ["Ended the previews"],
  "POST /api/uploads": ["Uploaded a file", ({ query }) => [query.name]],
  "POST /api/snippets": ["Saved a snippet"],
  "DELETE /api/snippets/:id": ["Deleted a snippet"],
  "POST /api/conversations/:id/resume": ["Resumed a conversation"],
  "DELETE /api/interrupted": ["Dismissed the interrupted sessions"],
  "POST /api/sessions/:id/mcp-check": ["Checked the MCP servers"],
  "POST /api/todos/mirror/retry": ["Retried the todo mirror"],
  "POST /api/rules": [
    "Saved a rule",
    ({ body }) => [`${body.effect} ${body.tool}(${body.pattern})`, body.project],
  ],
  "DELETE /api/rules/:id": ["Deleted a rule"],
  "DELETE /api/rule-lapses": ["Dismissed the notice that rules were off"],
  "PUT /api/sessions/:id/file": ["Saved a file", ({ query }) => [query.path]],
  "PUT /api/file": ["Saved a file", ({ query }) => [query.path, query.root]],
  "POST /api/undo/:id": ["Undid a change to files"],
  "POST /api/sessions/:id/commit": ["Committed", ({ body }) => [body.message.split("\n")[0]]],
  "POST /api/sessions/:id/push": ["Pushed"],
  "POST /api/sessions/:id/discard": ["Discarded changes", ({ body }) => [body.path]],
  "POST /api/sessions/:id/undo-discard": ["Brought discarded changes back"],
  "POST /api/sessions/:id/pr": ["Opened a pull request", ({ body }) => [body.title]],
  "POST /api/worktrees": ["Started a session in a worktree", ({ body }) => [body.branch, body.cwd]],
  "POST /api/worktrees/:id/remove": ["Removed a worktree"],
  "POST /api/worktrees/:id/keep": ["Kept a worktree"],
  "POST /api/loops": ["Set up a loop", ({ body }) => [body.repo]],
  "POST /api/loops/:id/orders": ["Gave a loop an order", ({ body }) => [body.type]],
  "PUT /api/loops/:id/config": ["Saved a loop's config"],
  "POST /local/loops/orders": ["Gave a loop an order", ({ body }) => [body.order.type, body.repo]],
  "POST /local/loops/release": ["Released a gate", ({ body }) => [body.option, body.repo]],
  "POST /api/loops/:id/attachments": ["Uploaded a file", ({ query }) => [query.name]],
};

function wordingOf(route: string): [string, ((facts: object) => unknown[])?] | undefined {
  const twin = route.replace("/local/", "/api/");
  return (WORDING[route as RouteKey] ?? WORDING[twin as RouteKey]) as ReturnType<typeof wordingOf>;
}

export function actionOf(route: string): string {
  return wordingOf(route)?.[0] ?? route;
}

export function detailsOf({ key, input, reply }: Call): unknown[] {
  return (input && wordingOf(key)?.[1]?.({ ...input, reply })) ?? [];
}
