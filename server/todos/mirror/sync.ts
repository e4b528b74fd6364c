import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { AppError } from "../../../shared/errors.ts";
import { readTextIfExists } from "../../platform/files.ts";
import { parseJson } from "../../platform/json.ts";
import { describeChange, ownersOf, planChanges, type Sweep } from "./plan.ts";
import { type Backend, listKey, type Reminder } from "./reminder.ts";

/** What the mirror should hold after a sync. */
export interface Goal {
  /** By the name of their list. The default list is always present, even when it is empty. */
  reminders: Map<string, Reminder[]>;
  sweep?: Sweep;
}

const isSameList = (a: string, b: string): boolean => listKey(a) === listKey(b);

const wantedIn = ({ reminders }: Goal, list: string): Reminder[] =>
  [...reminders].flatMap(([name, wanted]) => (isSameList(name, list) ? wanted : []));

const Entries = z.array(z.tuple([z.string(), z.array(z.string())]));

/** Which sessions may have reminders in which list. It outlives their todos, and the server. */
export class Ledger {
  readonly #path: string;
  #entries: z.infer<typeof Entries>;

  constructor(home: string) {
    this.#path = join(home, "todos-mirrored.json");
    this.#entries = parseJson(readTextIfExists(this.#path) ?? "", Entries) ?? [];
  }

  lists(): string[] {
    return this.#entries.map(([name]) => name);
  }

  get(list: string): string[] {
    return this.#entries.flatMap(([name, owners]) => (isSameList(name, list) ? owners : []));
  }

  set(list: string, owners: string[]): void {
    if (isDeepStrictEqual(owners, this.get(list))) return;
    const others = this.#entries.filter(([name]) => !isSameList(name, list));
    const entries: typeof others = owners.length ? [...others, [list, owners]] : others;
    writeFileAtomic.sync(this.#path, JSON.stringify(entries), { mode: 0o600 });
    this.#entries = entries;
  }
}

async function syncList(
  backend: Backend,
  ledger: Ledger,
  goal: Goal,
  list: string,
  dryRun: boolean,
): Promise<void> {
  const wanted = wantedIn(goal, list);
  const owners = [...new Set([...ledger.get(list), ...ownersOf(wanted)])];
  const changes = planChanges(await backend.read(list), wanted, owners, goal.sweep);
  if (dryRun) {
    for (const change of changes) console.log(`${list}: ${describeChange(change)}`);
    return;
  }
  // Recorded before writing, so that reminders left by a failed write are known to be ours.
  ledger.set(list, owners);
  if (changes.length) await backend.write(list, changes);
  ledger.set(list, ownersOf(wanted));
}

/**
 * The lists to sync, each once whatever its letter case. With none in use, the default one tests the back
 * end.
 */
function listsToRead(goal: Goal, ledger: Ledger): string[] {
  const lists = [...goal.reminders.keys(), ...ledger.lists()].filter(
    (list, at, all) => all.findIndex((other) => isSameList(other, list)) === at,
  );
  const inUse = lists.filter((list) => wantedIn(goal, list).length || ledger.get(list).length);
  return inUse.length && !goal.sweep ? inUse : lists;
}

/** Reads each list and writes its differences. Cut short at any point, it is safe to run again. */
export async function sync(backend: Backend, ledger: Ledger, goal: Goal, dryRun: boolean): Promise<void> {
  let refusal: AppError | undefined;
  for (const list of listsToRead(goal, ledger)) {
    await syncList(backend, ledger, goal, list, dryRun).catch((error: AppError) => {
      // One list may be read-only, and must not hold up the others. Any other failure is the whole back end's.
      if (error.code !== "mirror_failed") throw error;
      refusal ??= error;
    });
  }
  if (refusal) throw refusal;
}
