import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "../../shared/errors.ts";
import type { Gate } from "../../shared/loop/baton.ts";
import type { Loop, Player, Run, Usage } from "../../shared/loop/contract.ts";
import {
  CHECK_STEPS,
  describeLimit,
  describeLoop,
  describeOutcome,
  describeRun,
  formatUsd,
  scaleOf,
} from "../../shared/loop/describe.ts";
import { RECHECK_MS } from "../../shared/loop/limits.ts";
import { OWNER_NAMES } from "../../shared/loop/stages.ts";
import { formatDuration } from "../../shared/platform/duration.ts";
import { visibleText } from "../../shared/platform/visible-text.ts";
import type { ReplyOf } from "../../shared/routes.ts";
import { BATON_FILE, parseBaton, readBusFile } from "../loop/bus.ts";
import { repoAt } from "../loop/git.ts";
import { resolveTypedPath } from "../platform/home.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, report, table } from "./output.ts";

export type LoopFlags = JsonFlag & { repo: string };

const clock = (time: number): string => new Date(time).toLocaleString("sv").slice(0, 16);

export function repoOf(options: LoopFlags): Promise<string> {
  return repoAt(resolveTypedPath(options.repo));
}

export function unlessServerDown<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: AppError) => (error.code === "server_down" ? undefined : Promise.reject(error)));
}

function gateLines({ check, evidence, options, recommendation }: Gate): (string | undefined)[] {
  return [
    ...(check ? CHECK_STEPS.map(([step, name]) => `  ${name}: ${check[step]}`) : []),
    evidence,
    ...options.map(({ label, cost }, at) => `  ${at + 1}. ${label}${cost && ` (${cost})`}`),
    recommendation && `Recommended: ${recommendation}`,
    "Answer with `pocketdeck loop release OPTION`.",
  ];
}

export function describeStatus(loop: Omit<Loop, "id" | "itemId">): string {
  const { repo, baton, activity } = loop;
  const { label, detail } = describeLoop(loop);
  const lines = [
    `${repo}${baton.ticket ? ` · ${baton.ticket} · round ${baton.round}` : ""}`,
    `Owner ${baton.owner}, state ${baton.state}. Overturned ${baton.overturns} of ${baton.reviews} conclusions.`,
    ...baton.findings.map((finding, at) => `Finding ${at + 1}: ${finding}`),
    `${label}: ${detail}`,
    activity?.kind === "resting" && `It resumes at ${clock(activity.until)}.`,
    ...(baton.gate ? gateLines(baton.gate) : []),
  ];
  return visibleText(lines.filter(Boolean).join("\n"));
}

export async function status(options: LoopFlags & { all?: boolean }): Promise<void> {
  if (options.all) {
    const reply = await callServer("GET /local/loops");
    return report(options, reply, reply.loops.map(describeStatus).join("\n\n") || "No loops.");
  }
  const repo = await repoOf(options);
  const baton = parseBaton(readBusFile(repo, BATON_FILE));
  const served = await unlessServerDown(callServer("GET /local/loops"));
  const live = served?.loops.find((one) => one.repo === repo);
  const loop = { id: null, repo, problem: null, activity: null, itemId: null, ...live, baton };
  const idle = served
    ? "\nThe server takes this loop on with `pocketdeck loop start` or `resume`."
    : "\npocketdeck is not running, so no run will start. Start it with `pocketdeck up`.";
  report(options, { loop, served: Boolean(live) }, describeStatus(loop) + (live ? "" : idle));
}

export function describePlayers(players: Record<Run["role"], Player>): string {
  const lines = (["design", "impl"] as const).map(
    (role) => `${OWNER_NAMES[role]}: ${players[role].label} · ${players[role].model ?? "default model"}`,
  );
  return visibleText(lines.join("\n"));
}

export async function history(options: LoopFlags): Promise<ReplyOf<"GET /local/loops/:id/history">> {
  const repo = await repoOf(options);
  const loop = (await callServer("GET /local/loops")).loops.find((one) => one.repo === repo);
  if (!loop) throw new AppError("unknown_loop");
  return callServer("GET /local/loops/:id/history", { params: { id: loop.id }, query: {} });
}

async function printOutput({ id }: Run, options: JsonFlag & { follow?: boolean }): Promise<void> {
  for (let from = 0; ; ) {
    const { entries, next, ended } = await callServer("GET /local/loop-runs/:id/output", {
      params: { id },
      query: { from },
    });
    for (const entry of entries) report(options, entry, visibleText(`${entry.kind.padEnd(7)} ${entry.text}`));
    if (ended || (next === from && !options.follow)) return;
    if (next === from) await sleep(RECHECK_MS);
    from = next;
  }
}

export async function log(
  typed: string | undefined,
  options: LoopFlags & { follow?: boolean },
): Promise<void> {
  const { runs, rounds } = await history(options);
  if (typed || options.follow) {
    const run = runs.findLast(({ id }) => id.startsWith(typed?.trim().toLowerCase() ?? ""));
    if (!run) throw new AppError("unknown_run");
    return printOutput(run, options);
  }
  const lines = runs.flatMap((run) => [
    `${run.id}  ${clock(run.startedAt)}  ${run.ticket} round ${run.round}  ${describeRun(run)}  ${describeOutcome(run)}`,
    ...(run.problem ? [`  ${run.problem}`] : []),
    ...run.refusals.map((call) => `  Refused: ${call}`),
  ]);
  report(options, { runs, rounds }, visibleText(lines.join("\n")) || "No runs yet.");
}

function quotaLines(quota: Usage, { label }: Player): unknown[] {
  const window = quota.windows.find(({ endsAt }) => endsAt > Date.now());
  const { spentIn, format } = scaleOf(quota);
  return [
    window
      ? `${label}: all loops have used ${format(spentIn(window))} in the window that ends at ${clock(window.endsAt)}.`
      : `${label}: no window is open.`,
    describeLimit(quota),
    quota.restUntil && `Resting until ${clock(quota.restUntil)}.`,
  ];
}

export async function usage(options: LoopFlags): Promise<void> {
  const { runs, players, usage: quota, implementerUsage } = await history(options);
  const rows = runs.map((run) => [
    clock(run.startedAt),
    run.role,
    run.agent,
    run.model,
    formatDuration((run.endedAt ?? Date.now()) - run.startedAt),
    String(run.inputTokens),
    String(run.outputTokens),
    run.hasCost ? formatUsd(run.costUsd) : "-",
    describeOutcome(run),
  ]);
  const lines = [
    table([["STARTED", "ROLE", "AGENT", "MODEL", "TIME", "IN", "OUT", "COST", "OUTCOME"], ...rows]),
    ...quotaLines(quota, players.design),
    ...(implementerUsage ? quotaLines(implementerUsage, players.impl) : []),
  ];
  report(options, { runs, usage: quota, implementerUsage }, lines.filter(Boolean).join("\n"));
}
