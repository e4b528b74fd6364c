import { EventEmitter } from "node:events";
import { AppError } from "../../../shared/errors.ts";
import type { Machine } from "../../../shared/machines/contract.ts";
import type { Connection } from "./connection.ts";
import type { MachineRow } from "./tables.ts";

/** Every page is sent each change, so a delay is shown anew only once it has moved by both of these. */
const DELAY_STEP = { ms: 5, share: 0.25 };

type Events = { up: []; down: []; changed: []; forget: [] };

/** The other end of one link, through all its connections. */
export class Peer extends EventEmitter<Events> {
  readonly row: MachineRow;
  view: Machine;
  connection: Connection | undefined;
  /** For a machine that has joined: whether its ssh key is held to a forced command. */
  restricted: boolean | undefined;
  /** Aborted once it is removed, or the server stops. */
  readonly ended = new AbortController();

  constructor(row: MachineRow) {
    super();
    this.row = row;
    const { id, name, host } = row;
    this.view = { id, name, host, state: "connecting", since: Date.now(), delayMs: null, problem: null };
  }

  /** Resolves when the connection is ready, and rejects if it closes before. It replaces an earlier one. */
  attach(connection: Connection): Promise<void> {
    this.connection?.close(new AppError("machine_hung_up"));
    this.connection = connection;
    return new Promise((resolve, reject) => {
      connection.on("ready", () => {
        this.#show({ state: "up", since: Date.now(), delayMs: connection.delayMs, problem: null });
        this.emit("up");
        resolve();
      });
      connection.on("measured", () => {
        const shown = this.view.delayMs ?? 0;
        if (Math.abs(connection.delayMs - shown) > Math.max(DELAY_STEP.ms, shown * DELAY_STEP.share))
          this.#show({ delayMs: connection.delayMs });
      });
      connection.on("forget", () => this.emit("forget"));
      connection.on("closed", (why) => {
        this.connection = undefined;
        this.markDown(why);
        reject(why);
      });
    });
  }

  markDown({ code, message }: AppError): void {
    const { state, since, problem } = this.view;
    if (problem?.message === message) return;
    this.#show({
      state: "down",
      since: state === "down" ? since : Date.now(),
      delayMs: null,
      problem: { code, message },
    });
    if (state === "up") this.emit("down");
  }

  #show(change: Partial<Machine>): void {
    this.view = { ...this.view, ...change };
    this.emit("changed");
  }
}
