import { join, relative } from "node:path";
import { AppError } from "../../shared/errors.ts";
import type { FileSave } from "../../shared/repo/contract.ts";
import { imageType } from "../../shared/repo/images.ts";
import { MAX_FOLDER_ENTRIES, MAX_IMAGE_BYTES } from "../../shared/repo/limits.ts";
import type { FileText, FolderEntry } from "../../shared/repo/model.ts";
import { unlessBlocked } from "../platform/project-files.ts";
import type { Core } from "../transport/core.ts";
import type { Checkout } from "./checkout.ts";
import type { Checkouts } from "./checkouts.ts";
import { newSymlinkPatch, readPatch } from "./git/diff.ts";
import { entryAt, filesOf } from "./git/place.ts";
import { ignoredAmong, readImageAt, readNames } from "./git/tree.ts";
import { confine, confineEntry, isGitFolder } from "./paths.ts";
import { readTextFile, saveTextFile } from "./text-files.ts";

const PLAIN_TEXT = { "Content-Type": "text/plain; charset=utf-8" };
const BY_NAME = new Intl.Collator("en", { numeric: true });

async function listFolder(
  checkout: Checkout,
  path: string,
): Promise<{ entries: FolderEntry[]; cut: boolean }> {
  const files = filesOf(checkout.place);
  const folder = await confine(checkout.place, path);
  const all = await files.readdir(folder).catch(unlessBlocked);
  if (!all) throw new AppError("no_file", "There is no such folder, or it cannot be read. Check the path.");
  const shown = all.filter(({ name }) => !isGitFolder(name)).slice(0, MAX_FOLDER_ENTRIES);
  const start = relative(checkout.place.root, folder);
  const ignored = await ignoredAmong(
    await checkout.git(),
    shown.map(({ name }) => join(start, name)),
  );
  const entries = await Promise.all(
    shown.map(async ({ name, kind }) => {
      const target = kind === "link" ? await files.stat(join(folder, name)).catch(unlessBlocked) : { kind };
      return { name, folder: target?.kind === "folder", ignored: ignored.has(join(start, name)) };
    }),
  );
  entries.sort((a, b) => Number(b.folder) - Number(a.folder) || BY_NAME.compare(a.name, b.name));
  return { entries, cut: all.length > MAX_FOLDER_ENTRIES };
}

async function readImage(
  checkout: Checkout,
  path: string,
  commit?: string,
): Promise<Buffer<ArrayBuffer> | undefined> {
  const real = await confine(checkout.place, path);
  if (commit) return readImageAt(await checkout.git(), commit, path);
  const entry = await entryAt(checkout.place, real);
  if (entry?.kind !== "file") throw new AppError("no_file");
  return entry.size < MAX_IMAGE_BYTES ? filesOf(checkout.place).read(real) : undefined;
}

/** Every route that takes a path. git's bulky output is passed on as bytes, so it never holds up a terminal. */
export function serveFiles({ api, undo }: Core, checkouts: Checkouts): void {
  api.handle("GET /api/sessions/:id/diff", async ({ params, query, context }) => {
    const checkout = await checkouts.of(params.id);
    const real = await confineEntry(checkout.place, query.path);
    const entry = await entryAt(checkout.place, real);
    if (query.from) await confineEntry(checkout.place, query.from);
    if (!query.before && entry?.kind === "link") {
      return context.text(newSymlinkPatch(await filesOf(checkout.place).readlink(real)));
    }
    if (!query.before && entry?.kind !== "file") throw new AppError("no_file");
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
    readTextFile((await checkouts.of(params.id)).place, query.path),
  );
  api.handle("GET /api/file", async ({ query }) => {
    const file = await readTextFile((await checkouts.at(query.root)).place, query.path);
    return { file: file.version === query.unless ? null : file };
  });

  function save({ place, saves, changes }: Checkout, path: string, body: FileSave): Promise<FileText> {
    const request = { path, content: body.content, version: body.version || null };
    return saves.run(() => saveTextFile(undo, place, request)).finally(() => changes.forget());
  }
  api.handle("PUT /api/sessions/:id/file", async ({ params, query, body }) =>
    save(await checkouts.of(params.id), query.path, body),
  );
  api.handle("PUT /api/file", async ({ query, body }) =>
    save(await checkouts.at(query.root), query.path, body),
  );
}
