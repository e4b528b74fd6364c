import { once } from "node:events";
import { AppError } from "../../../shared/errors.ts";
import { PREVIEW_LINGER_MS } from "../../../shared/sessions/previews/limits.ts";
import { TUNNEL_TIMING } from "../../../shared/transport/limits.ts";
import { Queue } from "../../platform/queue.ts";
import type { Core } from "../../transport/core.ts";
import type { Connector } from "../../transport/tunnel/connector.ts";
import { quickTunnel } from "../../transport/tunnel/quick.ts";
import { type Progress, supervise } from "../../transport/tunnel/supervisor.ts";
import { servedPorts, tailscaleTunnel } from "../../transport/tunnel/tailscale.ts";
import { Gateway, HEALTH_PATH } from "./gateway.ts";
import type { Address, Preview } from "./preview.ts";

interface Carried {
  origin: Promise<string>;
  /** Resolves once the tunnel's program has ended. */
  closed: Promise<void>;
}

function refuse(message: string): never {
  throw new AppError("no_preview_address", message);
}

/** Gives each preview an origin that its device can reach, and that is never pocketdeck's own. */
export class Origins {
  readonly #core: Core;
  readonly #tailscaleTurns = new Queue();
  /** By HTTPS port, the oldest first. */
  readonly #onTailscale = new Map<number, { preview: Preview; closed: Promise<void> }>();
  readonly #behindProxy: Promise<Gateway | undefined> | undefined;

  constructor(core: Core) {
    this.#core = core;
    const { previewUrl, previewPort } = core.config;
    // Listen from the start, or the user's proxy would publish any other program that took the port.
    this.#behindProxy = previewUrl ? Gateway.listen(previewPort).catch(() => undefined) : undefined;
    core.onStop(async () => (await this.#behindProxy)?.close());
  }

  /** All that it sets up ends with the preview. */
  async open(preview: Preview): Promise<Address> {
    const { addresses, config, home } = this.#core;
    const { appOrigin } = preview.subject;
    if (appOrigin !== addresses.publicUrl) {
      const { port } = await this.#gatewayFor(preview);
      return { origin: `http://${new URL(appOrigin).hostname}:${port}`, isReused: false };
    }
    if (config.previewUrl)
      return { origin: await this.#takeProxy(preview, config.previewUrl), isReused: true };
    if (config.tunnel === "none") throw new AppError("no_preview_address");

    const localUrl = `http://127.0.0.1:${(await this.#gatewayFor(preview)).port}`;
    if (config.tunnel === "quick" || config.tunnel === "named") {
      return { origin: await this.#carry(preview, quickTunnel(home, localUrl)).origin, isReused: false };
    }
    const command = config.tunnel === "funnel" ? "funnel" : "serve";
    const { origin } = await this.#tailscaleTurns.run(async () => {
      const port = await this.#freeTailscalePort();
      const carried = this.#carry(preview, tailscaleTunnel(command, port, localUrl));
      const closed = carried.closed.finally(() => this.#onTailscale.delete(port));
      this.#onTailscale.set(port, { preview, closed });
      return carried;
    });
    return { origin: await origin, isReused: true };
  }

  /** The port is kept for a while after the end, and so outlives any tunnel that leads to it. */
  async #gatewayFor(preview: Preview): Promise<Gateway> {
    const gateway = await Gateway.listen(0);
    gateway.preview = preview;
    const ended = preview.ended.aborted ? Promise.resolve() : once(preview.ended, "abort");
    void ended.then(() => setTimeout(() => gateway.close(), PREVIEW_LINGER_MS).unref());
    return gateway;
  }

  async #takeProxy(preview: Preview, origin: string): Promise<string> {
    const { addresses, config } = this.#core;
    if (addresses.knowsOrigin(origin)) {
      refuse(
        '`"previewUrl"` in config.json is pocketdeck\'s own address. Give previews another, and restart.',
      );
    }
    const gateway =
      (await this.#behindProxy) ??
      refuse(
        `Port ${config.previewPort} is in use. Set another \`"previewPort"\` in config.json, and restart.`,
      );
    gateway.preview?.end();
    gateway.preview = preview;
    return origin;
  }

  /** A free HTTPS port. The user's own rules stay. If previews hold all the others, the oldest is ended. */
  async #freeTailscalePort(): Promise<number> {
    const { tailscalePort, tailscalePreviewPorts } = this.#core.config;
    const taken = [tailscalePort, ...this.#onTailscale.keys(), ...(await servedPorts())];
    const free = tailscalePreviewPorts.find((port) => !taken.includes(port));
    if (free) return free;
    const held = [...this.#onTailscale];
    const [port, { preview, closed }] =
      held.find(([, { preview }]) => preview.ended.aborted) ??
      held[0] ??
      refuse(
        `A preview needs a port of its own, and Tailscale already serves ${tailscalePreviewPorts.join(" and ")}. ` +
          'Free one, or name others as `"tailscalePreviewPorts"` in config.json.',
      );
    preview.end();
    await closed;
    return port;
  }

  #carry(preview: Preview, connector: Connector): Carried {
    let closed!: Promise<void>;
    const origin = new Promise<string>((resolve, reject) => {
      let first: string | undefined;
      function report({ state, url, problem }: Progress): void {
        first ??= url ?? undefined;
        // A quick tunnel comes back under another name, which no browser has a cookie for.
        if (url && url !== first) preview.end();
        else if (url) resolve(url);
        else if (state !== "starting") {
          const cause = problem?.replace(/ Trying again in .*$/, "");
          reject(new AppError("no_preview_address", `The preview got no address. ${cause}`));
        }
      }
      const log = (line: string): void => this.#core.log.info({ from: connector.program }, line);
      const job = { connector, timing: TUNNEL_TIMING, healthPath: HEALTH_PATH, admit() {}, report, log };
      closed = supervise(job, preview.ended).then(() => reject(new AppError("preview_ended")), reject);
    });
    return { origin, closed };
  }
}
