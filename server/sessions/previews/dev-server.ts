import { Agent, type RequestOptions } from "node:http";
import { connect, type LookupFunction, type Socket } from "node:net";
import type { Listener } from "../../platform/listeners.ts";
import { isAlive } from "../../platform/processes.ts";

// Under the 5 s after which Node's own servers close a connection, so that none is reused just then.
const KEEP_ALIVE_MS = 4000;

/** How a preview's requests get to its dev server. */
export interface Way {
  /** Undefined while nothing of the session's listens there. */
  options(): Promise<RequestOptions | undefined>;
  /** It did not answer. */
  failed?(): void;
  dispose?(): void;
}

/** The name is never looked up, so nothing but loopback can be reached. */
function only(hosts: string[]): LookupFunction {
  const addresses = hosts.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_name, _options, found) => process.nextTick(found, null, addresses);
}

/** The way to a dev server on this machine. */
export class LocalWay implements Way {
  readonly #agent = new Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS });
  readonly #find: () => Promise<Listener | undefined>;
  #listener: Listener | undefined;

  /** `find` says who of the session listens on the port now. Another program may have taken it. */
  constructor(listener: Listener | undefined, find: () => Promise<Listener | undefined>) {
    this.#listener = listener;
    this.#find = find;
  }

  async options(): Promise<RequestOptions | undefined> {
    const address = await this.#address();
    return address && { ...address, agent: this.#agent };
  }

  async connect(): Promise<Socket | undefined> {
    const address = await this.#address();
    return address && connect({ ...address, noDelay: true }).on("error", () => this.failed());
  }

  failed(): void {
    this.#listener = undefined;
  }

  dispose(): void {
    this.#agent.destroy();
  }

  async #address() {
    if (!this.#listener || !isAlive(this.#listener.pid)) this.#listener = await this.#find();
    if (!this.#listener) return undefined;
    const { port, hosts } = this.#listener;
    return { host: "localhost", port, lookup: only(hosts), autoSelectFamily: true };
  }
}
