import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { formatDuration } from "../../../shared/platform/duration.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { TunnelStatus } from "../../../shared/transport/contract.ts";
import type { TunnelTiming } from "../../../shared/transport/limits.ts";
import type { Connector, Launch } from "./connector.ts";
import { publication } from "./dns.ts";
import { probe } from "./probe.ts";
import { startTethered } from "./tether.ts";

export type Progress = Omit<TunnelStatus, "kind">;

export interface Supervision {
  connector: Connector;
  timing: TunnelTiming;
  /** What answers `{ok: true}` through the tunnel, if not `/api/health`. */
  healthPath?: string;
  /** Makes the server accept requests for this address, or for none. */
  admit(url: string | null): void;
  report(progress: Progress): void;
  log(line: string): void;
}

const Health = z.object({ ok: z.literal(true) });
const MAX_REASON_CHARACTERS = 300;
const UNCONFIRMED =
  "The tunnel is connected, but its address does not answer from this machine. " +
  "A DNS filter or a proxy here may be the cause: try it on mobile data.";

const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => {});

export function retryDelay(failures: number, { firstRetryMs, longestRetryMs }: TunnelTiming): number {
  return Math.min(firstRetryMs * 2 ** failures, longestRetryMs);
}

/** Whether the server answers at `url` in time. Nobody is told the name before it is in DNS. */
async function confirm(
  { connector, timing, admit, healthPath = "/api/health" }: Supervision,
  url: string,
  signal: AbortSignal,
): Promise<boolean> {
  const start = Date.now();
  let published = !connector.inPublicDns;
  while (!signal.aborted && Date.now() - start < timing.answerWithinMs) {
    if (!published) {
      const known = await publication(new URL(url).hostname);
      published =
        known === "published" || (known === "unknown" && Date.now() - start > timing.assumePublishedMs);
    }
    if (published && !signal.aborted) {
      admit(url);
      if (await probe(url + healthPath, Health, signal)) return true;
    }
    await pause(timing.startingPollMs, signal);
  }
  // The DNS check never succeeds for a bare domain such as example.com, so try the address anyway.
  return !published && !signal.aborted && (await probe(url + healthPath, Health, signal)) !== undefined;
}

/** Reports on one run until it ends, or has been without a connection for too long. */
async function watch(job: Supervision, launch: Launch, signal: AbortSignal): Promise<void> {
  const { connector, timing, admit, report } = job;
  let up: Progress | undefined;
  // Counted in polls, not by the clock, so that a night asleep is not taken for an outage.
  let patienceMs = timing.connectWithinMs;
  while (patienceMs > 0) {
    const url = await launch.address(signal);
    if (url && url !== up?.url) {
      up = { state: "up", url, problem: (await confirm(job, url, signal)) ? null : UNCONFIRMED };
    }
    if (signal.aborted) return;
    if (up && url) {
      admit(url);
      report(up);
      patienceMs = timing.reconnectWithinMs;
    } else if (up) {
      const problem = `${connector.program} lost its connection, and is trying again. Check the network.`;
      report({ state: "down", url: null, problem });
    }
    const waitMs = up ? timing.runningPollMs : timing.startingPollMs;
    patienceMs -= waitMs;
    await pause(waitMs, signal);
  }
}

/** Runs the program once, and says why that is over. */
async function runOnce(job: Supervision, launch: Launch, stop: AbortSignal): Promise<string> {
  let lastLine = "";
  const child = startTethered(launch, (line) => {
    lastLine = line.trim() || lastLine;
    job.log(line);
  });
  const run = new AbortController();
  const ended = child.ended.finally(() => run.abort());
  stop.addEventListener("abort", child.stop, { signal: run.signal });
  await watch(job, launch, run.signal);
  const gaveUp = !run.signal.aborted;
  child.stop();
  const how = await ended;
  job.admit(null);
  const said = lastLine && `: ${visibleText(lastLine.slice(0, MAX_REASON_CHARACTERS))}`;
  return gaveUp ? `could not connect${said}` : `stopped (${how}${said})`;
}

/** Keeps a tunnel open until `stop`, and resolves once its program has ended. */
export async function supervise(job: Supervision, stop: AbortSignal): Promise<void> {
  const { connector, timing, report } = job;
  let failures = 0;
  while (!stop.aborted) {
    const start = Date.now();
    const launch = await connector.prepare();
    if (stop.aborted) return;
    if (launch) report({ state: "starting", url: null, problem: null });
    const outcome = launch && (await runOnce(job, launch, stop));
    if (stop.aborted) return;
    if (Date.now() - start > timing.longestRetryMs) failures = 0;
    const delay = retryDelay(failures++, timing);
    if (outcome) {
      const problem = `${connector.program} ${outcome}. Trying again in ${formatDuration(delay)}.`;
      report({ state: "down", url: null, problem });
    } else {
      const problem = `${connector.program} was not found, so only this machine is served. ${connector.installHint}`;
      report({ state: "missing", url: null, problem });
    }
    await pause(delay, stop);
  }
}
