import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import {
  MAX_CHANGES_PER_OSASCRIPT,
  MAX_OSASCRIPT_ARGUMENT_BYTES,
  OSASCRIPT_TIMEOUT_MS,
} from "../../../shared/todos/limits.ts";
import { findProgram } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";
import { type Backend, type Change, LIST_COLOUR } from "../mirror/reminder.ts";
import SCRIPT from "./reminders.jxa.js?raw";

type Osascript = (args: string[]) => Promise<string>;

const Reminders = z.array(
  z.object({
    id: z.string(),
    title: z.string(),
    note: z.string(),
    flagged: z.boolean(),
    completed: z.boolean(),
    changedAt: z.number(),
  }),
);

function explain({ stderr = "", killed }: { stderr?: string; killed?: boolean }): never {
  if (stderr.includes("(-1743)")) throw new AppError("reminders_denied");
  if (killed || stderr.includes("(-1712)")) throw new AppError("reminders_timeout");
  const fix = "If this goes on, quit Reminders and open it again.";
  throw new AppError("mirror_failed", `Reminders failed: ${oneLine(stderr, 200)} ${fix}`);
}

export function osascript(signal: AbortSignal): Osascript {
  return async (args) => {
    const program = findProgram("osascript");
    if (!program) throw new AppError("osascript_missing");
    return run(program, args, { timeoutMs: OSASCRIPT_TIMEOUT_MS, signal }).catch(explain);
  };
}

/** In ASCII, which arrives the same whatever encoding osascript takes its arguments to have. */
function asArgument(request: object): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(request).replace(/[^ -~]/g, escaped);
}

function* batches(changes: Change[]): Iterable<Change[]> {
  let batch: Change[] = [];
  let bytes = 0;
  for (const change of changes) {
    const size = asArgument(change).length;
    const isFull = batch.length === MAX_CHANGES_PER_OSASCRIPT || bytes + size > MAX_OSASCRIPT_ARGUMENT_BYTES;
    if (batch.length && isFull) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(change);
    bytes += size;
  }
  yield batch;
}

export function appleReminders(call: Osascript): Backend {
  const send = (request: object): Promise<string> =>
    call(["-l", "JavaScript", "-e", SCRIPT, asArgument(request)]);
  return {
    read: async (list) => Reminders.parse(JSON.parse(await send({ list }))),
    async write(list, changes) {
      for (const batch of batches(changes)) await send({ list, colour: LIST_COLOUR, changes: batch });
    },
  };
}
