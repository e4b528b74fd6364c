import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Context, Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { packagePath } from "../../platform/package.ts";

const ENCODINGS = { br: ".br", gzip: ".gz" };

/** By URL path. A file that has a gzipped copy is kept only compressed. */
function readApp(root: string): Map<string, Buffer<ArrayBuffer>> {
  const names = new Set(existsSync(root) ? readdirSync(root, { recursive: true, encoding: "utf8" }) : []);
  const kept = [...names].filter((name) => name.includes(".") && !names.has(name + ENCODINGS.gzip));
  return new Map(kept.map((name) => [`/${name}`, readFileSync(join(root, name))]));
}

// In memory, because an upgrade replaces the files while the server runs.
const FILES = readApp(packagePath("dist", "web"));
const PAGE = FILES.get("/index.html")?.toString();

/** The page names its bundles by their hashes, so its own hash names the build. */
export const APP_BUILD = createHash("sha256")
  .update(PAGE ?? "")
  .digest("hex")
  .slice(0, 12);

function sendFile(context: Context): Response | undefined {
  const { path } = context.req;
  const zipped = FILES.get(path + ENCODINGS.gzip);
  const accepted = context.req.header("accept-encoding")?.split(/\s*,\s*/) ?? [];
  const [encoding, suffix = ""] =
    Object.entries(ENCODINGS).find(([name, end]) => accepted.includes(name) && FILES.has(path + end)) ?? [];
  const content = FILES.get(path + suffix) ?? (zipped && gunzipSync(zipped));
  if (!content) return undefined;
  if (zipped) context.header("Vary", "Accept-Encoding");
  if (encoding) context.header("Content-Encoding", encoding);
  // Only hashed files may be cached: Cloudflare would keep the worker by its extension.
  if (path.startsWith("/assets/")) context.header("Cache-Control", "public, max-age=31536000, immutable");
  return context.body(content, 200, { "Content-Type": getMimeType(path) ?? "application/octet-stream" });
}

/** Mount last. */
export function serveApp(listener: Hono): void {
  if (PAGE === undefined) return;
  listener.get("*", (context) => {
    const isPage = !/^\/(api|local|assets)(\/|$)|\.\w+$/.test(context.req.path);
    return isPage ? context.html(PAGE) : (sendFile(context) ?? context.notFound());
  });
}
