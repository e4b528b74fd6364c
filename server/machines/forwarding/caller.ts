import { request as httpRequest, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { WebSocket } from "ws";
import { z } from "zod";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { AppError, ERRORS, type ErrorCode } from "../../../shared/errors.ts";
import { Item } from "../../../shared/inbox/contract.ts";
import type { Machine } from "../../../shared/machines/contract.ts";
import {
  FAR_CALL_MS,
  FAR_WRITE_FRESH_MS,
  MAX_FAR_FILE_BYTES,
  MAX_FAR_JSON_BYTES,
} from "../../../shared/machines/forwarding/limits.ts";
import { MAX_MESSAGE_CHARACTERS } from "../../../shared/platform/limits.ts";
import { parseJson } from "../../platform/json.ts";
import type { Machines } from "../link/ends.ts";
import type { Reader } from "./reader.ts";
import { asSocket } from "./stream-socket.ts";
import {
  BYTES_PATH,
  OPENED_WITH_HEADER,
  STREAM_PATH,
  toHeader,
  VOUCHER_HEADER,
  type Voucher,
} from "./wire.ts";

/** A slow uplink, by which a large body is given more time. */
const SLOWEST_BYTES_PER_MS = 50;

/** Far above what a relay lets pile up. */
const MAX_UNREAD_BYTES = 2 * 1024 * 1024;

/** The app takes these as the home's word on the device, and unpairs it or asks for its passkey. */
const THE_HOMES_TO_SAY: string[] = ["unpaired", "passkey_needed", "foreign_host", "foreign_origin"];

const Refusal = z.looseObject({
  error: z.object({ code: z.string(), message: z.string().max(MAX_MESSAGE_CHARACTERS) }),
  item: Item.optional(),
});

export interface FarRequest {
  method: string;
  path: string;
  body?: string | Uint8Array;
  /** Left out for the home's own calls. */
  device?: Device;
  withinMs?: number;
}

export interface FarFile {
  bytes: Buffer<ArrayBuffer>;
  /** As the machine gave them, so not to be passed on unchecked. */
  headers: IncomingMessage["headers"];
}

/** An error of the catalogue, with the machine's name in it. */
export function machineError(code: ErrorCode, { name }: Pick<Machine, "name">): AppError {
  return new AppError(code, ERRORS[code].message.replace(/that machine/i, name));
}

/** Undefined if there is more. */
async function readUpTo(
  response: IncomingMessage,
  maxBytes: number,
): Promise<Buffer<ArrayBuffer> | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Makes calls to one machine. Each is sent once, and never queued or tried again. */
export class Caller {
  readonly #machines: Machines;
  readonly #machine: Pick<Machine, "id" | "name">;
  readonly #reader: Reader;

  constructor(machines: Machines, machine: Pick<Machine, "id" | "name">, reader: Reader) {
    this.#machines = machines;
    this.#machine = machine;
    this.#reader = reader;
  }

  async json<Schema extends z.ZodType>(request: FarRequest, schema: Schema): Promise<z.output<Schema>> {
    const { bytes } = await this.#exchange(request, MAX_FAR_JSON_BYTES);
    return this.#parse(schema, bytes);
  }

  file(request: FarRequest): Promise<FarFile> {
    return this.#exchange(request, MAX_FAR_FILE_BYTES);
  }

  /** Any failure closes the socket, also a link that is down. */
  socket(path: string, device: Device | undefined, maxPayload: number): WebSocket {
    let stream: Socket | undefined;
    const socket = new WebSocket(`ws://machine${path}`, {
      createConnection: () => {
        stream = this.#open();
        return stream;
      },
      headers: { [VOUCHER_HEADER]: toHeader({ device } satisfies Voucher) },
      perMessageDeflate: false,
      maxPayload,
    });
    // Each ping, and each frame of a glance, is answered whether or not the machine reads.
    for (const event of ["ping", "message"])
      socket.on(event, () => socket.bufferedAmount > MAX_UNREAD_BYTES && socket.terminate());
    return socket.on("error", () => {}).on("close", () => stream?.destroy());
  }

  bytes(name: string, openedWith: unknown): Socket {
    return this.#open({ ":path": `${BYTES_PATH}/${name}`, [OPENED_WITH_HEADER]: toHeader(openedWith) });
  }

  #open(headers: Record<string, string> = { ":path": STREAM_PATH }): Socket {
    return asSocket(this.#machines.request(this.#machine.id, headers));
  }

  async #exchange(request: FarRequest, maxBytes: number): Promise<FarFile> {
    const { method, path, body = "", device, withinMs = FAR_CALL_MS } = request;
    const stream = this.#open();
    const sendingMs = body.length / SLOWEST_BYTES_PER_MS;
    const farNow = Date.now() + this.#machines.clockAheadMs(this.#machine.id);
    const freshUntil = method === "GET" ? undefined : farNow + FAR_WRITE_FRESH_MS + sendingMs;
    const headers = { host: "machine", [VOUCHER_HEADER]: toHeader({ device, freshUntil } satisfies Voucher) };
    const deadline = setTimeout(() => stream.destroy(), withinMs + sendingMs);
    const answered = new Promise<IncomingMessage>((resolve, reject) => {
      const call = httpRequest({ createConnection: () => stream, method, path, headers }, resolve);
      call.on("error", reject).on("close", reject).end(body);
    });
    const [response, bytes] = await answered
      .then(
        async (head) =>
          [head, await readUpTo(head, head.statusCode === 200 ? maxBytes : MAX_FAR_JSON_BYTES)] as const,
      )
      .catch(() => Promise.reject(this.#dropped(method)))
      .finally(() => {
        clearTimeout(deadline);
        stream.destroy();
      });
    if (!bytes) throw machineError("machine_bad_reply", this.#machine);
    if (response.statusCode !== 200) throw this.#refusalIn(bytes);
    return { bytes, headers: response.headers };
  }

  /** A read leaves no doubt about what took effect. */
  #dropped(method: string): AppError {
    if (method !== "GET") return machineError("machine_dropped", this.#machine);
    return new AppError("machine_dropped", `The link to ${this.#machine.name} dropped before it replied.`);
  }

  #parse<Schema extends z.ZodType>(schema: Schema, bytes: Buffer): z.output<Schema> {
    const value = this.#reader.read(schema, parseJson(bytes.toString(), z.unknown()));
    if (value === undefined) throw machineError("machine_bad_reply", this.#machine);
    return value;
  }

  #refusalIn(bytes: Buffer): AppError {
    const { error, ...extra } = this.#parse(Refusal, bytes);
    const { code, message } = error;
    if (code === "locked") return machineError("machine_locked", this.#machine);
    if (code === "machine_late") return machineError(code, this.#machine);
    if (!Object.hasOwn(ERRORS, code) || THE_HOMES_TO_SAY.includes(code))
      return machineError("machine_bad_reply", this.#machine);
    return new AppError(code as ErrorCode, message, extra);
  }
}
