import { EventEmitter } from "node:events";
import type { Duplex } from "node:stream";
import type { z } from "zod";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError } from "../../../shared/errors.ts";
import { isMerged, type Member, type Merged } from "../../../shared/live-state.ts";
import type { Machine } from "../../../shared/machines/contract.ts";
import type {
  MachineCall,
  MachineNews,
  MachineStream,
} from "../../../shared/machines/forwarding/contract.ts";
import { machineOf, ownId } from "../../../shared/machines/ids.ts";
import type { Route } from "../../../shared/platform/definitions.ts";
import { toWireRequest } from "../../../shared/request.ts";
import { type CallOf, type ReplyOf, ROUTES, type RouteKey } from "../../../shared/routes.ts";
import type { Core } from "../../transport/core.ts";
import type { Machines } from "../link/ends.ts";
import { FarMachine } from "./far-machine.ts";
import { CALLS_PATH } from "./wire.ts";

interface Events {
  /** Its whole state is here: after each connection, and after an unlock. */
  ready: [machineId: string];
  /** Its members are stale from now on. */
  away: [machineId: string];
  removed: [machineId: string];
  put: [Merged, value: Member<Merged>, before: Member<Merged> | undefined];
  /** Its owner has it no more, or its machine was removed. */
  dropped: [Merged, id: string];
}

type Hearer = (machine: FarMachine, value: unknown) => boolean;

/** The other machines as the home has them. Ids and times here are already the home's. */
export class Others extends EventEmitter<Events> {
  readonly #core: Pick<Core, "link" | "log">;
  readonly #machines: Machines;
  readonly #known = new Map<string, FarMachine>();
  readonly #hearers = new Map<string, Hearer>();

  constructor(core: Pick<Core, "link" | "log">, machines: Machines) {
    super();
    this.#core = core;
    this.#machines = machines;
    const { link } = core;
    link.farMembers = (collection) => (isMerged(collection) ? this.list(collection) : []);
    link.provide("machineFaults", () => [...this.#known.values()].flatMap(({ fault }) => fault ?? []));
    machines.on("up", (machine) => this.#of(machine).linkUp());
    machines.on("down", ({ id }) => this.#known.get(id)?.linkDown());
    machines.on("removed", ({ id }) => {
      this.#known.get(id)?.mirror.clear();
      this.#known.delete(id);
      this.emit("removed", id);
    });
  }

  list<C extends Merged>(collection: C): Member<C>[] {
    return [...this.#known.values()].flatMap(({ mirror }) => mirror.members.list(collection));
  }

  find<C extends Merged>(collection: C, id: string | null): Member<C> | undefined {
    return this.#known.get(machineOf(id) ?? "")?.mirror.members.find(collection, id ?? "");
  }

  /** The machines whose state is current. */
  ready(): FarMachine[] {
    return [...this.#known.values()].filter(({ mirror }) => mirror.isCurrent);
  }

  isReady(machineId: string): boolean {
    return this.#known.get(machineId)?.mirror.isCurrent ?? false;
  }

  get(idOrName: string): FarMachine {
    const machine = this.#machines.find(idOrName);
    if (!machine) throw new AppError("no_such_machine");
    return this.#of(machine);
  }

  /** Calls a route there in a device's name, which the caller has admitted. Ids may have their prefix. */
  async call<K extends RouteKey>(
    machineId: string,
    key: K,
    call: CallOf<K>,
    device: Device,
    withinMs?: number,
  ): Promise<ReplyOf<K>> {
    const { reply }: Route = ROUTES[key];
    if (!reply) throw new Error(`${key} does not reply with JSON.`);
    const request = { ...toFarRequest(key, call), device, withinMs };
    return (await this.get(machineId).reach().json(request, reply)) as ReplyOf<K>;
  }

  async ask<Body extends z.ZodType, Reply extends z.ZodType>(
    machineId: string,
    { name, reply }: MachineCall<Body, Reply>,
    body: z.input<Body>,
  ): Promise<z.output<Reply>> {
    const request = { method: "POST", path: `${CALLS_PATH}/${name}`, body: JSON.stringify(body) };
    return this.get(machineId).reach().json(request, reply);
  }

  open<Schema extends z.ZodType>(
    machineId: string,
    { name }: MachineStream<Schema>,
    openedWith: z.input<Schema>,
  ): Duplex {
    return this.get(machineId).reach().bytes(name, openedWith);
  }

  hear<Schema extends z.ZodType>(
    { name, schema }: MachineNews<Schema>,
    listener: (machineId: string, value: z.output<Schema>) => void,
  ): void {
    this.#hearers.set(name, ({ id, reader }, sent) => {
      const value = reader.read(schema, sent);
      if (value !== undefined) this.#safely(() => listener(id, value));
      return value !== undefined;
    });
  }

  #of(machine: Machine): FarMachine {
    const { id } = machine;
    const { link, log } = this.#core;
    const far: FarMachine =
      this.#known.get(id) ??
      new FarMachine(this.#machines, machine, {
        put: (collection, value, before) => {
          link.put(collection, value);
          this.#safely(() => this.emit("put", collection, value, before));
        },
        remove: (collection, memberId) => {
          link.remove(collection, memberId);
          this.#safely(() => this.emit("dropped", collection, memberId));
        },
        ready: () => this.#safely(() => this.emit("ready", id)),
        away: () => this.#safely(() => this.emit("away", id)),
        fault: (fault) => {
          if (!fault) return link.remove("machineFaults", id);
          log.warn(fault.message);
          link.put("machineFaults", fault);
        },
        news: (name, value) => this.#hearers.get(name)?.(far, value) ?? false,
      });
    this.#known.set(id, far);
    return far;
  }

  /** A listener that trips over what a machine sent must not end the home's server. */
  #safely(work: () => unknown): void {
    try {
      work();
    } catch (err) {
      this.#core.log.error({ err }, "a change on another machine could not be handled");
    }
  }
}

/** A call as its owner takes it: with its own ids, and naming no machine. */
export function toFarRequest(key: RouteKey, call: object): ReturnType<typeof toWireRequest> {
  const {
    params = {},
    query = {},
    body,
  } = call as Record<"params" | "query", Record<string, string>> & { body: unknown };
  const own = Object.fromEntries(Object.entries(params).map(([name, id]) => [name, ownId(id)]));
  // There these would lead to another route than the one that was admitted here.
  if (Object.values(own).some((id) => /^\.{0,2}$/.test(id))) throw new AppError("not_found");
  return toWireRequest(key, { params: own, query, body });
}
