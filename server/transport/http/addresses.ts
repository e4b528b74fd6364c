/** The names under which this server is known. Any other Host or Origin is refused. */
export class Addresses {
  port = 0;
  /** From `--public-url`, or from the tunnel while it has one. */
  publicUrl: string | null;

  constructor(publicUrl: string | null) {
    this.publicUrl = publicUrl;
  }

  get localUrl(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** Where a link for another device should point. */
  get bestUrl(): string {
    return this.publicUrl ?? this.localUrl;
  }

  get #known(): URL[] {
    const urls = [this.localUrl, `http://localhost:${this.port}`, this.bestUrl];
    return urls.map((url) => new URL(url));
  }

  knowsOrigin(origin: string): boolean {
    return this.#known.some((url) => url.origin === origin);
  }

  /** By name alone, which is what DNS rebinding cannot forge: proxies differ on the port. */
  knowsHost(host: string): boolean {
    const name = host.toLowerCase().replace(/:\d+$/, "");
    return this.#known.some((url) => url.hostname === name);
  }
}
