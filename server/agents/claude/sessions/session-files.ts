import { type FSWatcher, readdirSync, readFileSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { steadyNow, toSteady } from "../../../platform/clock.ts";
import { parseJson } from "../../../platform/json.ts";
import type { AgentReport, AgentStatus } from "../../session.ts";
import { knownAccounts } from "../settings/accounts.ts";
import { isHeadless } from "../transcript/entrypoints.ts";
import { type BackgroundJob, type JobFacts, joinBackgroundJobs } from "./background-jobs.ts";

export const AGENT_NAME = "claude";

/** What a running Claude Code says of itself. */
export type FileReport = AgentReport & JobFacts;

const KINDS = { idle: "idle", busy: "busy", waiting: "waiting", shell: "background" } as const;

const SessionFile = z.object({
  pid: z.number().int().positive(),
  sessionId: z.string(),
  cwd: z.string(),
  startedAt: z.number().catch(0),
  entrypoint: z.string().catch(""),
  name: z.string().nullable().catch(null),
  nameSource: z.string().catch(""),
  status: z.enum(["idle", "busy", "waiting", "shell"]).nullable().catch(null),
  statusUpdatedAt: z.number().nullable().catch(null),
  promptedAt: z.number().nullable().catch(null),
  jobId: z.string().optional().catch(undefined),
  parkedJobId: z.string().optional().catch(undefined),
  unwatched: z.boolean().catch(false),
});

function jobIn(file: z.infer<typeof SessionFile>): BackgroundJob | undefined {
  const { jobId: id, unwatched, promptedAt, status, sessionId } = file;
  if (!id) return undefined;
  return {
    id,
    unwatched,
    untouched: !promptedAt && status !== "busy" && status !== "waiting" && sessionId.startsWith(id),
  };
}

function read(path: string, modifiedAt: number, before?: AgentStatus | null): FileReport | undefined {
  const file = parseJson(readFileSync(path, "utf8"), SessionFile);
  const since = file?.statusUpdatedAt ?? Math.floor(modifiedAt);
  const steadySince = before?.since === since ? before.steadySince : Math.min(toSteady(since), steadyNow());
  return (
    file && {
      agent: AGENT_NAME,
      pid: file.pid,
      conversationId: file.sessionId,
      cwd: file.cwd,
      startedAt: file.startedAt,
      headless: isHeadless(file.entrypoint),
      job: jobIn(file),
      parkedJobId: file.parkedJobId,
      // Only one from /rename: the file's automatic names outlive /clear.
      givenName: file.nameSource === "user" ? file.name : null,
      status: file.status && { kind: KINDS[file.status], since, steadySince },
    }
  );
}

/** Claude Code's `sessions/<pid>.json` files, of every account. They are undocumented, and may not exist at all. */
export class SessionFiles {
  /** What `read` last returned. */
  latest = new Map<number, FileReport>();
  readonly #onChange: () => void;
  #known = new Map<string, { stamp: string; report: FileReport }>();
  readonly #watchers = new Map<string, FSWatcher>();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** By pid. A process that was killed leaves its file behind. */
  read(): Map<number, FileReport> {
    const before = this.#known;
    this.#known = new Map();
    const folders = knownAccounts().map((account) => join(account, "sessions"));
    for (const folder of this.#watchers.keys()) if (!folders.includes(folder)) this.#unwatch(folder);
    for (const path of folders.flatMap((folder) => this.#list(folder))) {
      try {
        const { mtimeMs, size } = statSync(path);
        const stamp = `${mtimeMs} ${size}`;
        const old = before.get(path);
        const report = old?.stamp === stamp ? old.report : read(path, mtimeMs, old?.report.status);
        // One that is half written keeps its last reading.
        const entry = report ? { stamp, report } : old;
        if (entry) this.#known.set(path, entry);
      } catch {
        // It was removed since the listing.
      }
    }
    // A file left behind in one account can bear the pid of a live process in another.
    const reports = [...this.#known.values()]
      .map(({ report }) => report)
      .sort((a, b) => a.startedAt - b.startedAt);
    this.latest = joinBackgroundJobs(new Map(reports.map((report) => [report.pid, report])));
    return this.latest;
  }

  dispose(): void {
    for (const folder of this.#watchers.keys()) this.#unwatch(folder);
  }

  #list(folder: string): string[] {
    try {
      const names = readdirSync(folder).filter((name) => /^\d+\.json$/.test(name));
      if (!this.#watchers.has(folder)) this.#watch(folder);
      return names.map((name) => join(folder, name));
    } catch {
      this.#unwatch(folder);
      return [];
    }
  }

  #watch(folder: string): void {
    try {
      this.#watchers.set(
        folder,
        watch(folder, this.#onChange).on("error", () => this.#unwatch(folder)),
      );
    } catch {
      // Out of watches: polling still sees every change, a little later.
    }
  }

  #unwatch(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
