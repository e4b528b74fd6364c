import { EventEmitter } from "node:events";
import { eq } from "drizzle-orm";
import { AppError } from "../../../shared/errors.ts";
import type { Listing, Machine, Side, ThisMachine } from "../../../shared/machines/contract.ts";
import { MAX_MACHINES } from "../../../shared/machines/limits.ts";
import { folded } from "../../../shared/platform/folded.ts";
import { newId } from "../../platform/ids.ts";
import type { Core } from "../../transport/core.ts";
import { Connection } from "./connection.ts";
import type { LinkEvents, StreamHandler } from "./ends.ts";
import type { Refusal } from "./handshake.ts";
import { ownName } from "./names.ts";
import { Peer } from "./peer.ts";
import { type MachineRow, machines } from "./tables.ts";
import type { Wire } from "./wire.ts";

/** The stored links, and their live state. */
export class Peers {
  readonly name = ownName();
  /** By the side of the other end. */
  readonly events = { home: new EventEmitter<LinkEvents>(), machine: new EventEmitter<LinkEvents>() };
  readonly #core: Core;
  readonly #serve: StreamHandler;
  readonly #peers = new Set<Peer>();

  constructor(core: Core, serve: StreamHandler) {
    this.#core = core;
    this.#serve = serve;
    for (const row of core.db.select().from(machines).orderBy(machines.createdAt).all()) this.#follow(row);
    core.link.provide("machines", () => this.all("machine").map(({ view }) => view));
    core.link.provide("thisMachine", () => [this.#thisMachine()]);
  }

  all(side?: Side): Peer[] {
    return [...this.#peers].filter(({ row }) => !side || row.side === side);
  }

  get home(): Peer | undefined {
    return this.all("home")[0];
  }

  /** A machine that is up may still be locked, or have its state refused. That counts as its problem here. */
  listing(): Listing {
    const faults = this.#core.link.list("machineFaults");
    const withFault = ({ view }: Peer): Machine => {
      const fault = faults.find(({ id }) => id === view.id);
      return fault ? { ...view, problem: { code: fault.code, message: fault.message } } : view;
    };
    return { name: this.name, home: this.home?.view ?? null, machines: this.all("machine").map(withFault) };
  }

  find(idOrName: string, side?: Side): Peer | undefined {
    const wanted = folded(idOrName.trim());
    return this.all(side).find(({ row }) => row.id === wanted || row.name === wanted);
  }

  withToken(token: string | undefined): Peer | undefined {
    return this.all().find(({ row }) => row.token === token);
  }

  readonly isTaken = (name: string): boolean => name === this.name || this.find(name) !== undefined;

  /** Why this server can take no new link to a `side`. Links are one level deep, so none closes a ring. */
  obstacle(side: Side): Refusal | undefined {
    if (this.home) return { refused: "has_home", name: this.home.row.name };
    if (side === "home" && this.#peers.size) return { refused: "is_home" };
    return this.#peers.size < MAX_MACHINES ? undefined : { refused: "full" };
  }

  /** Stores a link. It is taken back unless `wire` gets as far as being up. */
  async add(link: Omit<MachineRow, "id" | "createdAt">, wire: Wire): Promise<Peer> {
    const row = { ...link, id: newId(), createdAt: Date.now() };
    this.#core.db.insert(machines).values(row).run();
    const peer = this.#follow(row);
    this.#publish(peer);
    await this.attach(peer, wire).catch((error: unknown) => {
      this.#forget(peer);
      throw error;
    });
    return peer;
  }

  attach(peer: Peer, wire: Wire): Promise<void> {
    return peer.attach(new Connection(wire, peer.row.side === "home" ? this.#serve : undefined));
  }

  /** Says whether the other end has forgotten the link too. */
  async remove(peer: Peer): Promise<boolean> {
    this.#forget(peer);
    return (await peer.connection?.farewell()) ?? false;
  }

  dispose(): void {
    for (const peer of this.#peers) {
      peer.ended.abort();
      peer.connection?.close(new AppError("machine_hung_up"));
    }
  }

  #follow(row: MachineRow): Peer {
    const peer = new Peer(row);
    this.#peers.add(peer);
    peer.on("changed", () => this.#publish(peer)).on("forget", () => this.#forget(peer));
    for (const event of ["up", "down"] as const) {
      peer.on(event, () => {
        this.#core.log.info({ machine: row.name, why: peer.view.problem?.code }, `link ${event}`);
        this.events[row.side].emit(event, peer.view);
      });
    }
    return peer;
  }

  /** Its connection stays open for the farewell, and nobody hears of it again. */
  #forget(peer: Peer): void {
    if (!this.#peers.has(peer)) return;
    const { id, name, side } = peer.row;
    this.#core.db.delete(machines).where(eq(machines.id, id)).run();
    peer.ended.abort();
    peer.markDown(new AppError("machine_hung_up"));
    peer.removeAllListeners();
    this.#peers.delete(peer);
    this.#core.log.info({ machine: name }, "link removed");
    this.events[side].emit("removed", peer.view);
    if (side === "home") this.#publish(peer);
    else this.#core.link.remove("machines", id);
  }

  #publish({ row, view }: Peer): void {
    if (row.side === "home") this.#core.link.put("thisMachine", this.#thisMachine());
    else this.#core.link.put("machines", view);
  }

  #thisMachine(): ThisMachine {
    return { id: "this", name: this.name, home: this.home?.view ?? null };
  }
}
