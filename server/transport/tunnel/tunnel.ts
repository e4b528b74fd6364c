import { EventEmitter } from "node:events";
import { writeFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import type { TunnelKind, TunnelStatus } from "../../../shared/transport/contract.ts";
import { TUNNEL_TIMING } from "../../../shared/transport/limits.ts";
import { readTextIfExists } from "../../platform/files.ts";
import type { Core } from "../core.ts";
import type { Connector } from "./connector.ts";
import { lastUrlPath } from "./last-url.ts";
import { namedTunnel, requireNamedTunnel } from "./named.ts";
import { quickTunnel } from "./quick.ts";
import { type Progress, supervise } from "./supervisor.ts";
import { tailscaleTunnel } from "./tailscale.ts";

const CONNECTORS: Record<Exclude<TunnelKind, "none">, (core: Core) => Connector> = {
  quick: ({ home, addresses }) => quickTunnel(home, addresses.localUrl),
  named: ({ home, addresses }) => namedTunnel(home, addresses.localUrl),
  tailscale: ({ config, addresses }) => tailscaleTunnel("serve", config.tailscalePort, addresses.localUrl),
  funnel: ({ config, addresses }) => tailscaleTunnel("funnel", config.tailscalePort, addresses.localUrl),
};

/** The way in from other devices. `moved` comes before the `change` to an address other than the last. */
export class Tunnel extends EventEmitter<{ change: [TunnelStatus]; moved: [url: string] }> {
  status: TunnelStatus;
  readonly #core: Core;
  readonly #lastUrlPath: string;
  #lastUrl: string | undefined;
  #lastUrlSaved: Promise<void> | undefined;
  #stopped = false;
  #close = async (): Promise<void> => {};

  constructor(core: Core) {
    super();
    this.#core = core;
    this.#lastUrlPath = lastUrlPath(core.home);
    this.#lastUrl = readTextIfExists(this.#lastUrlPath);
    this.status = { kind: "none", state: "off", url: core.addresses.publicUrl, problem: null };
    core.api.handle(["GET /api/tunnel", "GET /local/tunnel"], () => this.status);
  }

  /** Call once, when the TCP port is open. It lasts until the server stops. */
  open(kind: TunnelKind): void {
    const core = this.#core;
    this.status = { ...this.status, kind };
    if (kind === "named") core.addresses.publicUrl = requireNamedTunnel(core.home).url;
    if (kind === "none") this.#noteAddress();
    else this.#start(kind);
    core.onStop(() => {
      this.#stopped = true;
      return Promise.all([this.#close(), this.#lastUrlSaved]);
    });
  }

  /** Replaces connections that may be dead. A quick tunnel is left alone, since it would lose its address. */
  async reconnect(): Promise<void> {
    const { kind } = this.status;
    if (kind === "none" || kind === "quick") return;
    const close = this.#close;
    await close();
    if (!this.#stopped && close === this.#close) this.#start(kind);
  }

  #start(kind: keyof typeof CONNECTORS): void {
    const core = this.#core;
    const connector = CONNECTORS[kind](core);
    const stop = new AbortController();
    const report = (progress: Progress): void => this.#update({ kind, ...progress });
    const admit = (url: string | null): void => {
      // A lasting address stays through an outage, so that links made meanwhile lead there.
      if (url || kind === "quick") core.addresses.publicUrl = url;
    };
    const log = (line: string): void => core.log.info({ from: connector.program }, line);
    const done = supervise({ connector, timing: TUNNEL_TIMING, admit, report, log }, stop.signal).catch(
      ({ message }: Error) =>
        report({
          state: "down",
          url: null,
          problem: `The tunnel failed (${message}). Start pocketdeck again.`,
        }),
    );
    this.#close = () => {
      stop.abort();
      return done;
    };
  }

  #update(status: TunnelStatus): void {
    if (isDeepStrictEqual(status, this.status)) return;
    this.status = status;
    this.#core.log.info(status, "tunnel");
    this.#noteAddress();
    this.emit("change", status);
  }

  #noteAddress(): void {
    const { url } = this.status;
    if (!url || url === this.#lastUrl) return;
    this.#lastUrl = url;
    // Should the disk be full, the worst outcome is that devices are told again.
    this.#lastUrlSaved = writeFile(this.#lastUrlPath, url).catch(() => {});
    this.emit("moved", url);
  }
}
