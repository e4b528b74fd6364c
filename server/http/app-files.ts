import { createHash } from "node:crypto";
import { serveStatic } from "@hono/node-server/serve-static";
import type { Hono } from "hono";
import { readTextIfExists } from "../core/files.ts";
import { packagePath } from "../core/package.ts";

const ROOT = packagePath("dist", "web");
const PAGE = readTextIfExists(packagePath("dist", "web", "index.html"));

/** The page names its bundles by their hashes, so its own hash names the build. */
export const APP_BUILD = createHash("sha256")
  .update(PAGE ?? "")
  .digest("hex")
  .slice(0, 12);

/** Mount last. Only hashed files may be cached: Cloudflare would keep the worker by its extension. */
export function serveApp(door: Hono): void {
  if (PAGE === undefined) return;
  door.get("/assets/*", async (context, next) => {
    await next();
    if (context.res.ok) context.header("Cache-Control", "public, max-age=31536000, immutable");
  });
  door.get("*", serveStatic({ root: ROOT, precompressed: true }));
  door.get("*", (context) =>
    /^\/(api|local|assets)(\/|$)|\.\w+$/.test(context.req.path) ? context.notFound() : context.html(PAGE),
  );
}
