import { basename } from "node:path";
import { AppError } from "../../../shared/errors.ts";
import type { RunningTool, Usage } from "../../../shared/sessions/conversation/contract.ts";
import type { Agent } from "../../agents/agent.ts";
import { partOf } from "../../agents/agents.ts";
import { NO_LATEST } from "../../agents/transcripts.ts";
import type { Core } from "../../transport/core.ts";
import type { SessionParts } from "../index.ts";
import type { ListedSession } from "../sessions.ts";
import { Following } from "./following.ts";
import { onceAtATime } from "./once-at-a-time.ts";
import { servePastConversations } from "./past.ts";
import { runningAfter } from "./running-tools.ts";
import { smallPicture } from "./small-picture.ts";

/** Serves what a session has said and what it is doing. */
export function startConversations(core: Core, sessionParts: SessionParts): void {
  const { api } = core;
  const { agents, sessions, events } = sessionParts;
  const running = new WeakMap<ListedSession, RunningTool[]>();
  const usages = new WeakMap<ListedSession, Usage & { conversationId: string | null }>();
  const following = new Following(core.link);
  core.onStop(() => following.dispose());

  events.on("usage", (session, usage) => {
    usages.set(session, { ...usage, conversationId: session.conversationId });
    following.changed(session.id);
  });
  events.on("event", (event, session) => {
    if (!session) return;
    running.set(session, runningAfter(running.get(session) ?? [], event, Date.now()));
    following.changed(session.id);
  });
  sessions.on("changed", (session, before) => {
    const { state } = session.view;
    // This also clears a tool call whose end event was lost.
    if (state !== before?.state && (state === "idle" || state === "ended")) running.delete(session);
    following.changed(session.id);
  });

  async function transcriptOf(session: ListedSession, subagent?: string): Promise<string | null> {
    const own = session.transcriptPath;
    return own && subagent
      ? ((await agents.of(session)?.transcripts?.findSubagent?.(own, subagent)) ?? null)
      : own;
  }

  api.handle("GET /api/sessions/:id/conversation", async ({ params, query: { subagent, ...cursor } }) => {
    const session = sessions.get(params.id);
    const transcripts = agents.of(session)?.transcripts;
    const path = await transcriptOf(session, subagent);
    following.follow(session.id, path);
    if (!path || !transcripts)
      return { transcript: null, entries: [], start: 0, end: 0, more: false, queued: [] };
    const stretch = await transcripts.read({ path, ofSubagent: Boolean(subagent) }, cursor);
    return {
      transcript: basename(path),
      ...stretch,
      queued: subagent ? [] : ((await transcripts.queued?.(session)) ?? []),
    };
  });

  api.handle("GET /api/sessions/:id/conversation/picture", async ({ params, query, context }) => {
    const session = sessions.get(params.id);
    const path = await transcriptOf(session, query.subagent);
    if (!path || basename(path) !== query.transcript) throw new AppError("unknown_picture");
    const picture = await agents.of(session)?.transcripts?.picture?.(path, query.offset, query.index);
    if (!picture) throw new AppError("unknown_picture");
    const { type, bytes } = query.size === "small" ? await smallPicture(picture) : picture;
    return context.body(bytes, 200, { "Content-Type": type });
  });

  api.handle("GET /api/sessions/:id/activity", async ({ params }) => {
    const session = sessions.get(params.id);
    const path = session.transcriptPath;
    following.follow(session.id, path);
    const agent = agents.of(session);
    const latest = (path && (await agent?.transcripts?.latest(path))) || NO_LATEST;
    const usage = usages.get(session);
    const { costUsd = null, contextLimit = null } =
      usage?.conversationId === session.conversationId ? usage : {};
    return {
      ...latest,
      costUsd: latest.costUsd ?? costUsd,
      contextLimit: latest.contextLimit ?? contextLimit,
      tools: running.get(session) ?? [],
      costCommand: agent?.costCommand ?? null,
    };
  });

  const checkMcp = onceAtATime(
    (agent: Agent, cwd: string) => partOf(agent, "checkMcpServers")(cwd),
    (agent, cwd) => `${agent.name} ${cwd}`,
  );
  api.handle("POST /api/sessions/:id/mcp-check", async ({ params }) => {
    const session = sessions.get(params.id);
    return { servers: await checkMcp(agents.of(session) ?? agents.default, session.cwd) };
  });

  servePastConversations(core, sessionParts);
}
