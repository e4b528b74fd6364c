import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { readTextIfExists } from "../core/files.ts";
import { parseJson } from "../core/json.ts";
import { describeChange, ownersOf, planChanges } from "./plan.ts";
import type { Backend, Reminder } from "./reminder.ts";
import type { Sweep } from "./store.ts";

/** What the mirror should come to. */
export interface Goal {
  /** By the name of their list. The usual list is always there, if empty. */
  reminders: Map<string, Reminder[]>;
  sweep?: Sweep;
}

const Entries = z.array(z.tuple([z.string(), z.array(z.string())]));

/** Which sessions may have reminders in which list. It outlives their todos, and the server. */
export class Ledger {
  readonly #path: string;
  readonly #owners: Map<string, string[]>;

  constructor(home: string) {
    this.#path = join(home, "todos-mirrored.json");
    this.#owners = new Map(parseJson(readTextIfExists(this.#path) ?? "", Entries));
  }

  lists(): string[] {
    return [...this.#owners.keys()];
  }

  get(list: string): string[] {
    return this.#owners.get(list) ?? [];
  }

  set(list: string, owners: string[]): void {
    if (isDeepStrictEqual(owners, this.get(list))) return;
    const others = [...this.#owners].filter(([name]) => name !== list);
    const entries = owners.length ? [...others, [list, owners]] : others;
    writeFileAtomic.sync(this.#path, JSON.stringify(entries), { mode: 0o600 });
    if (owners.length) this.#owners.set(list, owners);
    else this.#owners.delete(list);
  }
}

/** Reads each list and writes its differences. Cut short at any point, it is safe to run again. */
export async function sync(backend: Backend, ledger: Ledger, goal: Goal, dryRun: boolean): Promise<void> {
  for (const list of new Set([...goal.reminders.keys(), ...ledger.lists()])) {
    const wanted = goal.reminders.get(list) ?? [];
    const owners = [...new Set([...ledger.get(list), ...ownersOf(wanted)])];
    const changes = planChanges(await backend.read(list), wanted, owners, goal.sweep);
    if (dryRun) {
      for (const change of changes) console.log(`${list}: ${describeChange(change)}`);
      continue;
    }
    // First, so that what a failed write leaves behind is known to be ours.
    ledger.set(list, owners);
    if (changes.length) await backend.write(list, changes);
    ledger.set(list, ownersOf(wanted));
  }
}
