// The end that runs ssh: the home after `add`, and a machine after `join`.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "../../../shared/errors.ts";
import type { Side } from "../../../shared/machines/contract.ts";
import {
  GREET_WITHIN_MS,
  MAX_LINK_MESSAGE_BYTES,
  RETRY_AFTER_MS,
  RETRY_REFUSED_AFTER_MS,
} from "../../../shared/machines/limits.ts";
import { parseJson } from "../../platform/json.ts";
import { VERSION } from "../../platform/package.ts";
import { faultAt, PASSING, refusalFault, ringFault, versionFault } from "./faults.ts";
import {
  Greeting,
  type Hello,
  Refusal,
  readMessage,
  THIS_SERVER,
  Verdict,
  Versioned,
  writeMessage,
} from "./handshake.ts";
import { freeName, nameFromHost } from "./names.ts";
import type { Peer } from "./peer.ts";
import type { Peers } from "./peers.ts";
import { runSsh, type Ssh } from "./ssh.ts";
import { readLine, type Wire } from "./wire.ts";

interface Call {
  host: string;
  /** The other end's. */
  side: Side;
  hello: Omit<Hello, "version">;
  signal: AbortSignal;
}

interface Answered {
  wire: Wire;
  greeting: Greeting;
  /** What the other end calls this one. */
  name: string;
}

const opposite = (side: Side): Side => (side === "home" ? "machine" : "home");

function twice({ row }: Peer): AppError {
  const fix = `To make it anew, run \`pocketdeck machine remove ${row.name}\` first.`;
  return new AppError("machine_twice", `This machine has a link to ${row.name} already. ${fix}`);
}

async function shakeHands(
  peers: Peers,
  { wire, fault }: Ssh,
  { host, side, hello }: Call,
): Promise<Answered> {
  const line = await readLine(wire, MAX_LINK_MESSAGE_BYTES);
  if (line === undefined) throw wire.readableEnded ? await fault() : new AppError("machine_misbehaved");
  const early = parseJson(line, Refusal);
  if (early) throw refusalFault(host, early);
  const version = parseJson(line, Versioned)?.version;
  if (version && version !== VERSION) {
    // The other end learns of it from the hello, and shows it too.
    void writeMessage(wire, { version: VERSION, token: hello.token });
    await readMessage(wire, Verdict);
    throw versionFault(version);
  }
  const greeting = parseJson(line, Greeting);
  if (!greeting) throw new AppError("machine_misbehaved");
  if (greeting.server === THIS_SERVER) throw new AppError("machine_is_self");
  if (greeting.callerSide !== opposite(side)) throw new AppError("machine_wrong_key");
  void writeMessage(wire, { version: VERSION, ...hello });
  const verdict = await readMessage(wire, Verdict);
  if (!verdict) throw new AppError("machine_hung_up");
  if (!("refused" in verdict)) return { wire, greeting, name: verdict.name };
  const known = peers.withToken(verdict.token);
  throw known ? twice(known) : refusalFault(host, verdict);
}

/** Runs ssh, and gives `use` the wire once the other end has agreed. All of it has one deadline. */
async function dial<T>(peers: Peers, call: Call, use: (answered: Answered) => Promise<T>): Promise<T> {
  const ssh = runSsh(call.host, opposite(call.side));
  let isCut = false;
  const cut = (): void => {
    isCut = true;
    ssh.wire.destroy();
  };
  const late = setTimeout(cut, GREET_WITHIN_MS);
  call.signal.addEventListener("abort", cut);
  try {
    return await use(await shakeHands(peers, ssh, call));
  } catch (error) {
    ssh.wire.destroy();
    throw isCut ? new AppError("machine_silent") : error;
  } finally {
    clearTimeout(late);
    call.signal.removeEventListener("abort", cut);
  }
}

/** Makes the link again whenever it is down, until it is removed or the server stops. */
export async function keepDialling(peers: Peers, peer: Peer, host: string): Promise<void> {
  const { signal } = peer.ended;
  const call = { host, side: peer.row.side, hello: { token: peer.row.token }, signal };
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      if (!peer.connection) await dial(peers, call, ({ wire }) => peers.attach(peer, wire));
      failures = 0;
      if (peer.connection) await once(peer.connection, "closed");
    } catch (error) {
      if (signal.aborted) return;
      peer.markDown(error instanceof AppError ? error : faultAt(host, "ssh_failed", String(error)));
    }
    const passes = PASSING.includes(peer.view.problem?.code ?? "");
    const waitMs = passes ? (RETRY_AFTER_MS[failures] ?? RETRY_AFTER_MS.at(-1)) : RETRY_REFUSED_AFTER_MS;
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}

function checkRoom(peers: Peers, host: string, side: Side, chosen: string | undefined): void {
  const same = peers.all(side).find(({ row }) => row.host === host);
  if (same) throw twice(same);
  const { refused, name } = peers.obstacle(side) ?? {};
  if (refused === "has_home")
    throw ringFault(
      `This machine has a home, ${name}.`,
      `To leave it, run \`pocketdeck machine remove ${name}\`.`,
    );
  if (refused === "is_home") throw ringFault("This machine is a home.", "Remove its machines first.");
  if (refused) throw new AppError("too_many_machines");
  if (side === "machine" && chosen && peers.isTaken(chosen)) throw new AppError("machine_name_taken");
}

/** Makes a new link to `host`, which becomes this server's `side`. `chosen` names whichever end is the machine. */
export async function makeLink(
  peers: Peers,
  { host, side, signal, chosen }: Omit<Call, "hello"> & { chosen?: string },
): Promise<Omit<Answered, "wire"> & { peer: Peer }> {
  checkRoom(peers, host, side, chosen);
  const token = randomUUID();
  const [ours, theirs] = side === "home" ? [chosen, undefined] : [undefined, chosen];
  const hello = { token, introduce: { name: ours ?? peers.name, chosen: ours !== undefined } };
  return dial(peers, { host, side, hello, signal }, async ({ wire, ...answered }) => {
    // Another link may have been made meanwhile.
    checkRoom(peers, host, side, chosen);
    const name = theirs ?? freeName(nameFromHost(host) ?? answered.greeting.name, peers.isTaken);
    const peer = await peers.add({ name, side, host, token }, wire);
    void keepDialling(peers, peer, host);
    return { ...answered, peer };
  });
}
