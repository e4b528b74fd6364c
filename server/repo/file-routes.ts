import { readdir, readFile, readlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { imageType } from "../../shared/repo/images.ts";
import { MAX_FOLDER_ENTRIES, MAX_IMAGE_BYTES } from "../../shared/repo/limits.ts";
import type { FolderEntry } from "../../shared/repo/model.ts";
import { newSymlinkPatch, readPatch } from "../git/diff.ts";
import { entryAt } from "../git/place.ts";
import { ignoredAmong, readImageAt, readNames } from "../git/tree.ts";
import type { Api } from "../http/api.ts";
import { isFolder } from "../sessions/launch.ts";
import type { Checkout } from "./checkout.ts";
import type { Checkouts } from "./checkouts.ts";
import { confine, confineEntry, isGitFolder } from "./paths.ts";
import { readTextFile, saveTextFile } from "./text-files.ts";

const PLAIN_TEXT = { "Content-Type": "text/plain; charset=utf-8" };
const BY_NAME = new Intl.Collator("en", { numeric: true });

async function listFolder(
  checkout: Checkout,
  path: string,
): Promise<{ entries: FolderEntry[]; cut: boolean }> {
  const folder = confine(checkout.place, path);
  const all = await readdir(folder, { withFileTypes: true }).catch(() => {
    throw new AppError("no_file", "There is no such folder, or it cannot be read. Check the path.");
  });
  const shown = all.filter(({ name }) => !isGitFolder(name)).slice(0, MAX_FOLDER_ENTRIES);
  const start = relative(checkout.place.root, folder);
  const ignored = await ignoredAmong(
    await checkout.git(),
    shown.map(({ name }) => join(start, name)),
  );
  const entries = shown.map((entry) => ({
    name: entry.name,
    folder: entry.isSymbolicLink() ? isFolder(join(folder, entry.name)) : entry.isDirectory(),
    ignored: ignored.has(join(start, entry.name)),
  }));
  entries.sort((a, b) => Number(b.folder) - Number(a.folder) || BY_NAME.compare(a.name, b.name));
  return { entries, cut: all.length > MAX_FOLDER_ENTRIES };
}

async function readImage(
  checkout: Checkout,
  path: string,
  commit?: string,
): Promise<Buffer<ArrayBuffer> | undefined> {
  const real = confine(checkout.place, path);
  if (commit) return readImageAt(await checkout.git(), commit, path);
  const entry = entryAt(real);
  if (!entry?.isFile()) throw new AppError("no_file");
  return entry.size < MAX_IMAGE_BYTES ? readFile(real) : undefined;
}

/** Every route that takes a path. git's bulky output is passed on as bytes, so it never holds up a terminal. */
export function serveFiles(api: Api, checkouts: Checkouts): void {
  api.handle("GET /api/sessions/:id/diff", async ({ params, query, context }) => {
    const checkout = await checkouts.of(params.id);
    const real = confineEntry(checkout.place, query.path);
    const entry = entryAt(real);
    if (query.from) confineEntry(checkout.place, query.from);
    if (!query.before && entry?.isSymbolicLink()) return context.text(newSymlinkPatch(await readlink(real)));
    if (!query.before && !entry?.isFile()) throw new AppError("no_file");
    return context.body(await readPatch(await checkout.git(), query), 200, PLAIN_TEXT);
  });
  api.handle("GET /api/sessions/:id/image", async ({ params, query, context }) => {
    const type = imageType(query.path);
    if (!type)
      throw new AppError("file_unusable", "That is not an image that can be shown. Open it as a file.");
    const bytes = await readImage(await checkouts.of(params.id), query.path, query.commit);
    if (!bytes)
      throw new AppError("file_unusable", "That image is too large to show. Open it on the computer.");
    return context.body(bytes, 200, { "Content-Type": type });
  });
  api.handle("GET /api/sessions/:id/names", async ({ params, context }) => {
    const checkout = await checkouts.of(params.id);
    return context.body(await readNames(await checkout.git()), 200, PLAIN_TEXT);
  });
  api.handle("GET /api/sessions/:id/folder", async ({ params, query }) =>
    listFolder(await checkouts.of(params.id), query.path),
  );
  api.handle("GET /api/sessions/:id/file", async ({ params, query }) =>
    readTextFile(confine((await checkouts.of(params.id)).place, query.path)),
  );
  api.handle("PUT /api/sessions/:id/file", async ({ params, query, body }) => {
    const { place, changes } = await checkouts.of(params.id);
    changes.forget();
    return saveTextFile(confine(place, query.path), body.content, body.version || null);
  });
}
