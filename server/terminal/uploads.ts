import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { MAX_STORED_UPLOAD_BYTES, UPLOAD_KEPT_MS } from "../../shared/terminal/limits.ts";
import { newId } from "../platform/ids.ts";
import type { Core } from "../transport/core.ts";

const SWEEP_EVERY_MS = 60 * 60_000;

/** Needs no quoting in a prompt or a shell, and stays under the 255 bytes of a file name. */
function safeName(name: string): string {
  const plain = name.normalize().replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_");
  const extension = [...extname(plain)].slice(0, 10).join("");
  const stem = [...plain.slice(0, plain.length - extname(plain).length)].slice(0, 48).join("");
  return `${newId()}-${stem || "file"}${extension}`;
}

async function sweep(folder: string): Promise<void> {
  const files = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const facts = await stat(join(folder, name)).catch(() => undefined);
    if (facts) files.push({ path: join(folder, name), size: facts.size, at: facts.mtimeMs });
  }
  let total = 0;
  for (const { path, size, at } of files.sort((a, b) => b.at - a.at)) {
    total += size;
    if (total > MAX_STORED_UPLOAD_BYTES || Date.now() - at > UPLOAD_KEPT_MS) {
      await rm(path, { force: true, recursive: true });
    }
  }
}

const folderIn = (home: string): string => join(home, "uploads");

export function isUpload(home: string, path: string): boolean {
  return dirname(path) === folderIn(home);
}

export function serveUploads({ api, home, log, onStop }: Core): void {
  const folder = folderIn(home);
  const tidy = (): Promise<void> => sweep(folder).catch((err) => log.warn({ err }, "uploads not swept"));

  api.handle("POST /api/uploads", async ({ query, context }) => {
    const content = await context.req.arrayBuffer();
    const path = join(folder, safeName(query.name));
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, Buffer.from(content), { mode: 0o600, flag: "wx" });
    await tidy();
    return { path };
  });

  void tidy();
  const timer = setInterval(tidy, SWEEP_EVERY_MS);
  onStop(() => clearInterval(timer));
}
