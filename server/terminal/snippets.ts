import { eq, sql } from "drizzle-orm";
import { AppError } from "../../shared/errors.ts";
import type { ReplyOf } from "../../shared/routes.ts";
import { MAX_SNIPPETS } from "../../shared/terminal/limits.ts";
import { newId } from "../platform/ids.ts";
import type { Core } from "../transport/core.ts";
import { snippets } from "./tables.ts";

/** Kept here, so that what is written at the desk is there on the phone. */
export function serveSnippets({ api, db }: Core): void {
  const list = (): ReplyOf<"GET /api/snippets"> => ({
    snippets: db.select().from(snippets).orderBy(sql`rowid`).all(),
  });

  api.handle("GET /api/snippets", list);
  api.handle("POST /api/snippets", ({ body: { text } }) => {
    const saved = list().snippets;
    if (saved.some((snippet) => snippet.text === text)) return list();
    if (saved.length >= MAX_SNIPPETS) throw new AppError("too_many_snippets");
    db.insert(snippets).values({ id: newId(), text }).run();
    return list();
  });
  api.handle("DELETE /api/snippets/:id", ({ params }) => {
    db.delete(snippets).where(eq(snippets.id, params.id)).run();
    return list();
  });
}
