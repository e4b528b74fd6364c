import type { Context } from "hono";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError } from "../../../shared/errors.ts";
import type { Merged } from "../../../shared/live-state.ts";
import { MAX_FAR_FRAME_BYTES } from "../../../shared/machines/forwarding/limits.ts";
import { machineOf } from "../../../shared/machines/ids.ts";
import type { Route } from "../../../shared/platform/definitions.ts";
import { folded } from "../../../shared/platform/folded.ts";
import { ROUTES } from "../../../shared/routes.ts";
import { parseJson } from "../../platform/json.ts";
import type { Call, Forwarding } from "../../transport/http/api.ts";
import type { Link } from "../../transport/live-state.ts";
import type { FarFile, FarRequest } from "./caller.ts";
import type { FarMachine } from "./far-machine.ts";
import { withFarMembers } from "./lists.ts";
import { type Others, toFarRequest } from "./others.ts";
import { relay } from "./relay.ts";

/** What a browser shows without running anything. All else is a download. */
const INERT_TYPE = /^(image\/(png|jpeg|gif|webp|avif|bmp)|text\/plain; ?charset=utf-8)$/i;
const DOWNLOAD = /^attachment; filename\*=UTF-8''[\w%.!~*'()-]{1,1000}$/;

/** Of a machine's headers, only a harmless type and a file's name get to the home's origin. */
function inertReply(context: Context, { bytes, headers }: FarFile): Response {
  const { "content-type": type = "", "content-disposition": disposition = "" } = headers;
  if (INERT_TYPE.test(type)) return context.body(bytes, 200, { "Content-Type": type });
  return context.body(bytes, 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": DOWNLOAD.test(disposition) ? disposition : "attachment",
  });
}

function namedIn({ input }: Call, { req }: Context): string | undefined {
  const body = input?.body as { machine?: string | null } | undefined;
  return body?.machine?.trim() || req.query("machine")?.trim() || undefined;
}

function pathOf({ key, params }: Call, { req }: Context): string {
  const query = new URLSearchParams(req.query());
  query.delete("machine");
  return toFarRequest(key, { params }).path + (query.size ? `?${query}` : "");
}

/** Sends each call that the home has admitted to the machine that it is for. It knows no single route. */
export class Router implements Forwarding {
  readonly #others: Others;
  readonly #link: Link;

  constructor(others: Others, link: Link) {
    this.#others = others;
    this.#link = link;
  }

  machineFor(call: Call, context: Context): FarMachine | undefined {
    const { reach }: Route = ROUTES[call.key];
    const owner = Object.values(call.params).map(machineOf).find(Boolean);
    if (owner) return reach === "home" ? undefined : this.#others.get(owner);
    const name = namedIn(call, context);
    if (!name || this.#isOwnName(name)) return undefined;
    if (reach === "home" || reach === "handler")
      throw new AppError("bad_request", 'The home answers this route itself. Leave out "machine".');
    return this.#others.get(name);
  }

  async reply(call: Call, context: Context, answerHere: () => unknown): Promise<unknown> {
    const { reach, lists }: Route = ROUTES[call.key];
    if (call.machine && reach !== "handler") return this.#forward(call.machine.id, call, context);
    const reply = await answerHere();
    if (namedIn(call, context)) return reply;
    if (reach === "all") {
      // A machine that is slow or refuses does not hold up the home's reply.
      for (const { id } of this.#others.ready()) this.#forward(id, call, context).catch(() => {});
    }
    if (!lists) return reply;
    const own = (reply as Record<string, unknown[]>)[lists.field] ?? [];
    const all = await withFarMembers(this.#others, lists.collection as Merged, own, call.device as Device);
    return { ...(reply as object), [lists.field]: all };
  }

  connect(call: Call, context: Context): (page: WebSocket) => void {
    const { news = z.never() }: Route = ROUTES[call.key];
    const machine = this.#others.get(call.machine?.id ?? "");
    const caller = machine.reach();
    if (machine.fault) throw new AppError(machine.fault.code, machine.fault.message);
    const check = (text: string): string | undefined =>
      JSON.stringify(machine.reader.read(news, parseJson(text, z.unknown())));
    const path = pathOf(call, context);
    return (page) => relay(page, caller.socket(path, call.device, MAX_FAR_FRAME_BYTES), check);
  }

  async #forward(machineId: string, call: Call, context: Context): Promise<unknown> {
    const { reply }: Route = ROUTES[call.key];
    const machine = this.#others.get(machineId);
    const { req } = context;
    const body = req.method === "GET" ? undefined : new Uint8Array(await req.arrayBuffer());
    const request: FarRequest = {
      method: req.method,
      path: pathOf(call, context),
      body,
      device: call.device,
    };
    const caller = machine.reach(req.method);
    return reply ? caller.json(request, reply) : inertReply(context, await caller.file(request));
  }

  #isOwnName(name: string): boolean {
    return this.#link.list("thisMachine").some((own) => name === own.id || folded(own.name) === folded(name));
  }
}
