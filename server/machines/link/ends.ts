import type { EventEmitter } from "node:events";
import type {
  ClientHttp2Stream,
  IncomingHttpHeaders,
  OutgoingHttpHeaders,
  ServerHttp2Stream,
} from "node:http2";
import type { Listing, Machine } from "../../../shared/machines/contract.ts";

// A link is one HTTP/2 session. Whichever end ran ssh, the home is the client, so a machine can open nothing.

/** `up` and `down` alternate. Every stream closes with `down`, which comes before `removed`. */
export type LinkEvents = { up: [Machine]; down: [Machine]; removed: [Machine] };

/** The home's end of every link. */
export interface Machines extends EventEmitter<LinkEvents> {
  all(): Machine[];
  /** By its id, or by its name in any case. */
  find(idOrName: string): Machine | undefined;
  /**
   * Opens a stream with its own flow control. It is a duplex that can be written to at once; the method is
   * POST unless the headers name another. Throws `no_such_machine` or `machine_down` with nothing sent.
   */
  request(id: string, headers: OutgoingHttpHeaders): ClientHttp2Stream;
  /** How far the machine's wall clock is ahead of this one's, as last measured. */
  clockAheadMs(id: string): number;
}

export type StreamHandler = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void;

/** A machine's end of the link to its home. The events carry the home. */
export interface Home extends EventEmitter<LinkEvents> {
  /** Undefined on a machine that has none. */
  current(): Machine | undefined;
  /** Takes the home's streams whose path starts with `prefix`. The longest prefix wins, and `/link/` is taken. */
  serve(prefix: string, handler: StreamHandler): void;
}

export interface Links {
  machines: Machines;
  home: Home;
  listing(): Listing;
  /** Starts making the stored links. Call it once all else is being served. */
  connect(): void;
  /** The machines that have joined with an ssh key that is not held to a forced command. */
  unrestricted(): string[];
}
