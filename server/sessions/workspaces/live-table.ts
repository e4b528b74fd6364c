import { eq } from "drizzle-orm";
import type { Member } from "../../../shared/live-state.ts";
import type { Core } from "../../transport/core.ts";
import { groups, placements, workspaces } from "./tables.ts";

const TABLES = { workspaces, groups, placements };
type Name = keyof typeof TABLES;

export interface LiveTable<Row> {
  all(): Row[];
  find(id: string): Row | undefined;
  put(row: Row): Row;
  remove(id: string): void;
}

/** A small table that is also a live collection: each write is stored, then published. */
export function openLiveTable<N extends Name>({ db, link }: Core, name: N): LiveTable<Member<N>> {
  const table = TABLES[name as Name];
  const stored = db.select().from(table).all() as Member<N>[];
  const rows = new Map(stored.map((row) => [row.id, row]));
  const all = (): Member<N>[] => [...rows.values()];
  link.provide(name, all);
  return {
    all,
    find: (id) => rows.get(id),
    put(row) {
      const values: Member<Name> = row;
      db.insert(table).values(values).onConflictDoUpdate({ target: table.id, set: values }).run();
      rows.set(row.id, row);
      link.put(name, row);
      return row;
    },
    remove(id) {
      db.delete(table).where(eq(table.id, id)).run();
      if (rows.delete(id)) link.remove(name, id);
    },
  };
}
