import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { AppError } from "../../shared/errors.ts";
import type { TunnelKind, TunnelStatus } from "../../shared/tunnel/contract.ts";
import { TUNNEL_TIMING } from "../../shared/tunnel/limits.ts";
import type { Core } from "../core/core.ts";
import type { Connector } from "./connector.ts";
import { quickTunnel } from "./quick.ts";
import { type Progress, supervise } from "./supervisor.ts";

const CONNECTORS: Partial<Record<TunnelKind, (core: Core) => Connector>> = {
  quick: ({ home, addresses }) => quickTunnel(home, addresses.localUrl),
};

export function checkTunnelKind(kind: TunnelKind): void {
  if (kind === "none" || CONNECTORS[kind]) return;
  const fix = "Use --tunnel quick, or run it yourself and pass its address as --public-url.";
  throw new AppError("bad_request", `This version cannot open a ${kind} tunnel. ${fix}`);
}

/** The way in from other devices. */
export class Tunnel extends EventEmitter<{ change: [TunnelStatus] }> {
  status: TunnelStatus;
  readonly #core: Core;

  constructor(core: Core) {
    super();
    this.#core = core;
    this.status = { kind: "none", state: "off", url: core.addresses.publicUrl, problem: null };
    core.api.handle("GET /api/tunnel", () => this.status);
  }

  /** Call once, when the TCP door is open. It lasts until the server stops. */
  open(kind: TunnelKind): void {
    const core = this.#core;
    const connector = CONNECTORS[kind]?.(core);
    if (!connector) return;
    const stop = new AbortController();
    const report = (progress: Progress): void => this.#update({ kind, ...progress });
    const admit = (url: string | null): void => {
      core.addresses.publicUrl = url;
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
    core.onStop(() => {
      stop.abort();
      return done;
    });
  }

  #update(status: TunnelStatus): void {
    if (isDeepStrictEqual(status, this.status)) return;
    this.status = status;
    this.#core.log.info(status, "tunnel");
    this.emit("change", status);
  }
}
