import { type Capture, capturePanes } from "../../../tmux/capture.ts";
import type { PaneRef } from "../../../tmux/panes.ts";

// tmux refuses a command line past 16 KB.
const PANES_PER_READ = 64;

interface Read {
  pane: PaneRef;
  resolve(capture: Capture | null): void;
}

/** By tmux socket, for as long as a read of it is under way. */
const queues = new Map<string, Read[]>();

async function readTogether(socket: string, reads: Read[]): Promise<void> {
  const panes = reads.map(({ pane }) => pane);
  const screens = await capturePanes(socket, panes).catch(() => undefined);
  // One pane that is gone fails the whole read.
  if (!screens && reads.length > 1) await Promise.all(reads.map((read) => readTogether(socket, [read])));
  else for (const [at, { resolve }] of reads.entries()) resolve(screens?.[at] ?? null);
}

async function drain(socket: string, queue: Read[]): Promise<void> {
  queues.set(socket, queue);
  while (queue.length) await readTogether(socket, queue.splice(0, PANES_PER_READ));
  queues.delete(socket);
}

/**
 * A pane's screen, read after this call. Null if it cannot be read. Reads are batched into one process at a
 * time, since starting many would block the event loop and keep hooks waiting.
 */
export function captureTogether(pane: PaneRef): Promise<Capture | null> {
  return new Promise((resolve) => {
    const queue = queues.get(pane.socket);
    if (queue) queue.push({ pane, resolve });
    else void drain(pane.socket, [{ pane, resolve }]);
  });
}

/** As `captureTogether`, for its text alone. */
export async function readPane(pane: PaneRef): Promise<string | null> {
  return (await captureTogether(pane))?.text ?? null;
}
