import { type FSWatcher, readdirSync, readFileSync, statSync, watch } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { steadyNow, toSteady } from "../core/clock.ts";
import { parseJson } from "../core/json.ts";
import type { Process } from "../core/processes.ts";
import { claudeConfigDir } from "./config-dir.ts";
import { isHeadless } from "./hook-events.ts";

export interface AgentStatus {
  /** `background`: the turn is over, and a task that it started still runs. */
  kind: "idle" | "busy" | "waiting" | "background";
  /** By the wall clock. It also tells one spell of a status from the next. */
  since: number;
  /** The same moment by `steadyNow`, for telling what came first. */
  steadySince: number;
}

/** What a running Claude Code says of itself. */
export interface AgentReport {
  pid: number;
  conversationId: string;
  cwd: string;
  startedAt: number;
  headless: boolean;
  /** From /rename. The file's automatic names are not used: they outlive /clear. */
  givenName: string | null;
  status: AgentStatus | null;
}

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
});

function read(path: string, modifiedAt: number, before?: AgentStatus | null): AgentReport | undefined {
  const file = parseJson(readFileSync(path, "utf8"), SessionFile);
  const since = file?.statusUpdatedAt ?? Math.floor(modifiedAt);
  const steadySince = before?.since === since ? before.steadySince : Math.min(toSteady(since), steadyNow());
  return (
    file && {
      pid: file.pid,
      conversationId: file.sessionId,
      cwd: file.cwd,
      startedAt: file.startedAt,
      headless: isHeadless(file.entrypoint),
      givenName: file.nameSource === "user" ? file.name : null,
      status: file.status && { kind: KINDS[file.status], since, steadySince },
    }
  );
}

export function isClaudeProcess({ command }: Process): boolean {
  const program = basename(command.split(" -")[0] ?? "");
  return /^claude(\.exe)?( |$)/.test(program) || /\/claude\/versions\/|\/claude-code\/cli\.js/.test(command);
}

/** Claude Code's `sessions/<pid>.json` files. They are undocumented, and may not exist at all. */
export class SessionFiles {
  readonly #folder = join(claudeConfigDir(), "sessions");
  readonly #onChange: () => void;
  #known = new Map<string, { stamp: string; report: AgentReport }>();
  #watcher: FSWatcher | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** By pid. A process that was killed leaves its file behind. */
  read(): Map<number, AgentReport> {
    const before = this.#known;
    this.#known = new Map();
    for (const name of this.#list()) {
      const path = join(this.#folder, name);
      try {
        const { mtimeMs, size } = statSync(path);
        const stamp = `${mtimeMs} ${size}`;
        const old = before.get(name);
        const report = old?.stamp === stamp ? old.report : read(path, mtimeMs, old?.report.status);
        // One that is half written keeps its last reading.
        const entry = report ? { stamp, report } : old;
        if (entry) this.#known.set(name, entry);
      } catch {
        // It was removed since the listing.
      }
    }
    return new Map([...this.#known.values()].map(({ report }) => [report.pid, report]));
  }

  dispose(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #list(): string[] {
    try {
      const names = readdirSync(this.#folder).filter((name) => /^\d+\.json$/.test(name));
      this.#watch();
      return names;
    } catch {
      this.dispose();
      return [];
    }
  }

  #watch(): void {
    try {
      this.#watcher ??= watch(this.#folder, this.#onChange).on("error", () => this.dispose());
    } catch {
      // Out of watches: polling still sees every change, a little later.
    }
  }
}
