import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TunnelStatus } from "../../shared/tunnel/contract.ts";
import { readTextIfExists } from "../core/files.ts";
import type { RunningServer } from "../server.ts";
import { describeInvitation } from "./invitation.ts";

const QUICK_ADDRESS =
  "A quick tunnel's address changes at each start. That strands an installed app: it has to be\n" +
  "paired and added to the Home Screen again. For a lasting address, use --public-url.";

/** Tells the person at the terminal where the server can be reached, and how to pair. */
export class Announcer {
  readonly #server: RunningServer;
  readonly #showCodes: boolean;
  #tunnelUrl: string | null = null;

  /** `showCodes` is off where the output may be a log file. */
  constructor(server: RunningServer, showCodes: boolean) {
    this.#server = server;
    this.#showCodes = showCodes;
  }

  /** With no tunnel: this machine's address, or that of the user's proxy. */
  fixedAddress(): void {
    const { home, addresses } = this.#server.core;
    const { publicUrl } = addresses;
    const lastPath = join(home, "last-public-url");
    const isNew = publicUrl !== null && publicUrl !== readTextIfExists(lastPath);
    if (publicUrl) console.log(`Other devices reach it at ${publicUrl}`);
    if (isNew) writeFileSync(lastPath, publicUrl);
    if (isNew || !this.#server.pairing.devices.list().length) this.#invite();
  }

  tunnel({ kind, state, url, problem }: TunnelStatus): void {
    if (problem) console.log(problem);
    if (state === "starting") console.log("Opening the tunnel, and waiting for its address to answer…");
    if (state === "missing" && process.stdout.isTTY) this.fixedAddress();
    if (!url) return;
    const previous = this.#tunnelUrl;
    this.#tunnelUrl = url;
    if (url === previous) {
      console.log("The tunnel is back, at the same address.");
      return;
    }
    console.log(previous ? `The tunnel's address has changed to ${url}` : `The tunnel is open at ${url}`);
    if (kind === "quick") console.log(QUICK_ADDRESS);
    this.#invite();
  }

  #invite(): void {
    if (this.#showCodes) console.log(describeInvitation(this.#server.pairing.invite("full")));
    console.log(`To pair ${this.#showCodes ? "another" : "a"} device, run \`pocketdeck pair\`.`);
  }
}
