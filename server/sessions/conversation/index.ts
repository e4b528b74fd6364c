import { basename } from "node:path";
import type { RunningTool, Usage } from "../../../shared/sessions/conversation/contract.ts";
import { parseStatusLine } from "../../agents/claude/setup/status-line.ts";
import { findSubagentTranscript } from "../../agents/claude/transcript/files.ts";
import type { Core } from "../../transport/core.ts";
import type { Tracking } from "../index.ts";
import type { Tracked } from "../sessions.ts";
import { Following } from "./following.ts";
import { checkMcpServers } from "./mcp.ts";
import { onceAtATime } from "./once-at-a-time.ts";
import { servePastConversations } from "./past.ts";
import { QueuedPrompts } from "./queued.ts";
import { NOTHING_TOLD, readLatest, readStretch } from "./read.ts";
import { runningAfter } from "./running-tools.ts";

/** Serves what a session has said and what it is doing. */
export function startConversations(core: Core, tracking: Tracking): void {
  const { api } = core;
  const { sessions, hooks } = tracking;
  const running = new WeakMap<Tracked, RunningTool[]>();
  const usages = new WeakMap<Tracked, Usage & { conversationId: string }>();
  const queuedPrompts = new QueuedPrompts();
  const following = new Following(core.link);
  core.onStop(() => following.dispose());

  hooks.on("event", (event, session) => {
    if (!session) return;
    running.set(session, runningAfter(running.get(session) ?? [], event, Date.now()));
    following.changed(session.id);
  });
  sessions.on("changed", (session, before) => {
    const { state } = session.view;
    // This also heals an end of a call that no hook told of.
    if (state !== before?.state && (state === "idle" || state === "ended")) running.delete(session);
    following.changed(session.id);
  });

  api.handle("GET /api/sessions/:id/conversation", async ({ params, query: { subagent, ...cursor } }) => {
    const session = sessions.get(params.id);
    const { id, transcriptPath: own } = session;
    const path = own && subagent ? await findSubagentTranscript(own, subagent) : own;
    following.follow(id, path);
    if (!path) return { transcript: null, entries: [], start: 0, end: 0, more: false, queued: [] };
    const stretch = await readStretch({ path, ofSubagent: Boolean(subagent) }, cursor);
    return {
      transcript: basename(path),
      ...stretch,
      queued: subagent ? [] : await queuedPrompts.of(session),
    };
  });

  api.handle("GET /api/sessions/:id/activity", async ({ params }) => {
    const session = sessions.get(params.id);
    const path = session.transcriptPath;
    following.follow(session.id, path);
    const latest = path ? await readLatest(path) : NOTHING_TOLD;
    const usage = usages.get(session);
    const { costUsd = null, contextLimit = null } =
      usage?.conversationId === session.conversationId ? usage : {};
    return { ...latest, costUsd: latest.costUsd ?? costUsd, contextLimit, tools: running.get(session) ?? [] };
  });

  api.handle("POST /local/status-line", async ({ context }) => {
    const usage = parseStatusLine(await context.req.text());
    const session = sessions.live().find(({ conversationId }) => conversationId === usage?.conversationId);
    if (session && usage) {
      usages.set(session, usage);
      following.changed(session.id);
    }
    return context.body(null, 204);
  });

  const checkMcp = onceAtATime((cwd) => checkMcpServers(core, cwd));
  api.handle("POST /api/sessions/:id/mcp-check", async ({ params }) => ({
    servers: await checkMcp(sessions.get(params.id).cwd),
  }));

  servePastConversations(core, tracking);
}
