import { EventEmitter } from "node:events";
import { pathSetting } from "../platform/home.ts";
import type { Log } from "../platform/log.ts";
import { lineage, type ProcessTable } from "../platform/processes.ts";
import { type PaneRef, paneKey } from "../tmux/panes.ts";
import { type Pane, surveyTmux, type TmuxServer } from "../tmux/survey.ts";
import { TmuxWatch } from "../tmux/watch.ts";

/** Where new sessions start. Undefined is tmux's own default. */
export const HOME_SOCKET = pathSetting("POCKETDECK_TMUX_SOCKET");

/** A tmux that has not answered for this long is said to be silent. It usually takes 10 ms. */
const SILENT_AFTER_MS = 2500;

/** The latest view of every tmux server that a session is known to use. `outdated` asks for a refresh. */
export class Panes extends EventEmitter<{ "silence-changed": []; outdated: [] }> {
  readonly #log: Log;
  #servers = new Map<string | undefined, TmuxServer>();
  #byKey = new Map<string, Pane>();
  #unanswered = new Set<string | undefined>();
  readonly #silent = new Set<string | undefined>();
  readonly #watches = new Map<string | undefined, TmuxWatch>();
  /**
   * How the last refresh got its panes. `asked`: from tmux. `rested`: from the cache, as the watch saw no
   * change. `doubted`: from the cache, which then lacked a pane, so the next refresh must ask.
   */
  #basis: "asked" | "rested" | "doubted" = "asked";

  constructor(log: Log) {
    super();
    this.#log = log;
  }

  /** With `onlyIfChanged`, a server that has reported no change in its last second is not asked. */
  async refresh(socketsInUse: string[], onlyIfChanged = false): Promise<void> {
    const servers = new Map<string | undefined, TmuxServer>();
    const unanswered = new Set<string | undefined>();
    const mayRest = onlyIfChanged && this.#basis !== "doubted";
    let hasRested = false;
    const ask = async (socket: string | undefined): Promise<void> => {
      const known = this.#servers.get(socket);
      if (mayRest && known && this.#isCurrent(socket)) {
        hasRested = true;
        servers.set(socket, known);
        return;
      }
      const timer = setTimeout(() => this.#setSilent(socket, true), SILENT_AFTER_MS);
      const server = await surveyTmux(socket).catch((err: unknown) => {
        if (!this.#unanswered.has(socket)) this.#log.warn({ err, socket }, "tmux did not answer");
        unanswered.add(socket);
        return known;
      });
      clearTimeout(timer);
      this.#setSilent(socket, unanswered.has(socket));
      if (server) servers.set(socket, server);
      if (!unanswered.has(socket)) this.#watch(socket);
    };
    await ask(HOME_SOCKET);
    const homePath = servers.get(HOME_SOCKET)?.panes[0]?.ref.socket ?? HOME_SOCKET;
    await Promise.all([...new Set(socketsInUse)].filter((socket) => socket !== homePath).map(ask));
    this.#servers = servers;
    this.#unanswered = unanswered;
    this.#basis = hasRested ? "rested" : "asked";
    const panes = [...servers.values()].flatMap((server) => server.panes);
    this.#byKey = new Map(panes.map((pane) => [paneKey(pane.ref), pane]));
    for (const socket of this.#watches.keys()) if (!servers.has(socket)) this.#unwatch(socket);
  }

  dispose(): void {
    for (const socket of this.#watches.keys()) this.#unwatch(socket);
  }

  all(): Pane[] {
    return [...this.#byKey.values()];
  }

  find(ref: PaneRef): Pane | undefined {
    return this.#byKey.get(paneKey(ref));
  }

  /**
   * True only if tmux itself has just answered without this pane. The cache may be older than the pane, so a
   * miss there only makes the next refresh ask tmux.
   */
  isGone(ref: PaneRef): boolean {
    if (this.find(ref) || this.#unanswered.has(ref.socket)) return false;
    if (this.#basis === "rested") this.#basis = "doubted";
    return this.#basis === "asked";
  }

  /** Whether the pane's server has stopped answering, so that what is shown of it is out of date. */
  isSilent(ref: PaneRef): boolean {
    const holdsIt = (socket: string | undefined): boolean =>
      socket === ref.socket || this.#servers.get(socket)?.panes[0]?.ref.socket === ref.socket;
    return [...this.#silent].some(holdsIt);
  }

  /** The pane that a process runs in, found by ancestry, since an inherited `TMUX_PANE` may be wrong. */
  holding(pid: number, processes: ProcessTable): Pane | undefined {
    const ancestors = new Set(lineage(processes, pid).map((process) => process.pid));
    return this.all().find((pane) => ancestors.has(pane.pid));
  }

  /** When a person last typed in any tmux client. */
  get inputAt(): number {
    return Math.max(0, ...[...this.#servers.values()].map(({ inputAt }) => inputAt));
  }

  #isCurrent(socket: string | undefined): boolean {
    const known = this.#servers.get(socket);
    return Boolean(known && !this.#unanswered.has(socket) && this.#watches.get(socket)?.confirms(known));
  }

  #watch(socket: string | undefined): void {
    const onReport = (): unknown => this.#isCurrent(socket) || this.emit("outdated");
    const watch = this.#watches.get(socket) ?? new TmuxWatch(socket, onReport);
    this.#watches.set(socket, watch);
    watch.start();
  }

  #unwatch(socket: string | undefined): void {
    this.#watches.get(socket)?.stop();
    this.#watches.delete(socket);
  }

  #setSilent(socket: string | undefined, silent: boolean): void {
    if (silent === this.#silent.has(socket)) return;
    if (silent) this.#silent.add(socket);
    else this.#silent.delete(socket);
    this.emit("silence-changed");
  }
}
