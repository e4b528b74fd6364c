import { inflateRawSync } from "node:zlib";
import type { WebSocket } from "ws";
import { z } from "zod";
import type { Device } from "../../../shared/access/devices/contract.ts";
import { MAX_FAR_FRAME_BYTES, MAX_FAR_SCREEN_BYTES } from "../../../shared/machines/forwarding/limits.ts";
import { farId, machineOf, ownId } from "../../../shared/machines/ids.ts";
import { type GlanceRequest, ScreenChange } from "../../../shared/terminal/contract.ts";
import { costOf, RecentOutput } from "../../../shared/terminal/frames.ts";
import type { Picture, ScreensElsewhere } from "../../terminal/glance.ts";
import type { Others } from "./others.ts";

/** A machine looks twice a second. One that sends faster is read no faster than this. */
const READ_EVERY_MS = 200;

/** The screens that one frame may unfold to. */
const SCREENS_PER_FRAME = 16;

function tell(socket: WebSocket, request: GlanceRequest): void {
  if (socket.readyState === socket.OPEN) socket.send(JSON.stringify(request));
}

/** The screens of other machines' sessions that one page watches, through each machine's own glance. */
export class FarScreens implements ScreensElsewhere {
  readonly pictures = new Map<string, Picture>();
  readonly #others: Others;
  readonly #device: Device;
  readonly #onChange: () => void;
  readonly #sockets = new Map<string, WebSocket>();
  #watched: string[] = [];

  constructor(others: Others, device: Device, onChange: () => void) {
    this.#others = others;
    this.#device = device;
    this.#onChange = onChange;
  }

  /** A machine is told of no session but its own. */
  watch(sessionIds: string[]): void {
    this.#watched = sessionIds.filter(machineOf);
    for (const id of this.pictures.keys()) if (!this.#watched.includes(id)) this.pictures.delete(id);
    for (const [machineId, socket] of this.#sockets) {
      if (this.#watchedOn(machineId).length) this.#ask(machineId, socket);
      else {
        this.#sockets.delete(machineId);
        socket.terminate();
      }
    }
    this.connect();
  }

  connect(): void {
    for (const far of this.#others.ready()) {
      if (this.#sockets.has(far.id) || !this.#watchedOn(far.id).length) continue;
      const socket = far.reach().socket("/api/glance", this.#device, MAX_FAR_FRAME_BYTES);
      const recent = new RecentOutput();
      const isInUse = (): boolean => this.#sockets.get(far.id) === socket;
      this.#sockets.set(far.id, socket);
      socket.on("open", () => this.#ask(far.id, socket));
      socket.on("close", () => isInUse() && this.#sockets.delete(far.id));
      socket.on("message", (frame: Buffer) => {
        if (!isInUse() || socket.readyState !== socket.OPEN) return;
        try {
          this.#take(far.id, socket, frame, recent);
        } catch {
          socket.terminate();
        }
      });
    }
  }

  #watchedOn(machineId: string): string[] {
    return this.#watched.filter((id) => machineOf(id) === machineId);
  }

  #ask(machineId: string, socket: WebSocket): void {
    tell(socket, { type: "watch", sessionIds: this.#watchedOn(machineId).map(ownId) });
  }

  #take(machineId: string, socket: WebSocket, frame: Buffer, recent: RecentOutput): void {
    const maxOutputLength = SCREENS_PER_FRAME * MAX_FAR_SCREEN_BYTES;
    const output = inflateRawSync(frame, { dictionary: recent.bytes, maxOutputLength });
    recent.add(output);
    for (const sent of z.array(z.unknown()).parse(JSON.parse(String(output)))) {
      // A pane too small or too large for a tile does not cost the others theirs.
      const change = ScreenChange.safeParse(sent).data;
      if (change) this.#apply(farId(machineId, change.sessionId), change);
    }
    tell(socket, { type: "credit", amount: costOf(frame, output) });
    this.#onChange();
    if (socket.isPaused) return;
    socket.pause();
    setTimeout(() => socket.resume(), READ_EVERY_MS).unref();
  }

  #apply(id: string, { columns, rows, lines: changed }: ScreenChange): void {
    if (!this.#watched.includes(id)) return;
    const before = this.pictures.get(id)?.lines;
    const lines = Array.from({ length: rows }, (_, at) => changed[at] ?? before?.[at] ?? "");
    const size = lines.reduce((sum, line) => sum + line.length, 0);
    if (size <= MAX_FAR_SCREEN_BYTES) this.pictures.set(id, { columns, rows, lines });
  }
}
