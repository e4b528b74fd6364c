import type { TunnelStatus } from "../../shared/transport/contract.ts";
import type { RunningServer } from "../server.ts";
import { describeInvitation } from "./invitation.ts";

const QUICK_ADDRESS =
  "A quick tunnel's address changes at each start. That strands an installed app: it has to be\n" +
  "paired and added to the Home Screen again. For a lasting address, run `pocketdeck tunnel setup`.";

/** Tells the person at the terminal where the server can be reached, and how to pair. */
export class Announcer {
  readonly #server: RunningServer;
  readonly #showCodes: boolean;
  #tunnelUrl: string | null = null;
  #moved = false;

  /** `showCodes` is off where the output may be a log file. */
  constructor(server: RunningServer, showCodes: boolean) {
    this.#server = server;
    this.#showCodes = showCodes;
    server.tunnel.on("change", (status) => this.#tunnel(status));
    server.tunnel.on("moved", () => {
      this.#moved = true;
    });
  }

  /** With no tunnel: this machine's address, or that of the user's proxy. */
  fixedAddress(): void {
    const { publicUrl } = this.#server.core.addresses;
    if (publicUrl) console.log(`Other devices reach it at ${publicUrl}`);
    this.#inviteIfNeeded();
  }

  #tunnel({ kind, state, url, problem }: TunnelStatus): void {
    if (problem) console.log(problem);
    if (state === "starting") console.log("Opening the tunnel, and waiting for its address to answer…");
    if (state === "missing" && process.stdout.isTTY) this.#inviteIfNeeded();
    if (!url) return;
    const previous = this.#tunnelUrl;
    this.#tunnelUrl = url;
    if (url === previous) {
      console.log("The tunnel is back, at the same address.");
      return;
    }
    console.log(previous ? `The tunnel's address has changed to ${url}` : `The tunnel is open at ${url}`);
    if (kind === "quick") console.log(QUICK_ADDRESS);
    this.#inviteIfNeeded();
  }

  #inviteIfNeeded(): void {
    const { pairing } = this.#server;
    if (!this.#moved && pairing.devices.list().length) return;
    this.#moved = false;
    if (this.#showCodes) console.log(describeInvitation(pairing.invite("full")));
    console.log(`To pair ${this.#showCodes ? "another" : "a"} device, run \`pocketdeck pair\`.`);
  }
}
