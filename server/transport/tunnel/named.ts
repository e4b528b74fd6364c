import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import { readTextIfExists } from "../../platform/files.ts";
import { parseJson } from "../../platform/json.ts";
import { fillTemplate } from "../../platform/package.ts";
import { findProgram } from "../../platform/programs.ts";
import { CLOUDFLARED, cloudflaredLaunch, OVER_TCP } from "./cloudflared.ts";
import type { Connector } from "./connector.ts";

const NamedTunnel = z.object({
  id: z.string(),
  /** Unknown for one that was adopted by its token. */
  name: z.string().optional(),
  /** Null until a host name leads to it. */
  url: z.url().nullable(),
  /** As against adopted. Only such a one is ever deleted. */
  madeHere: z.boolean(),
});
export type NamedTunnel = z.infer<typeof NamedTunnel>;

export function namedFiles(home: string): Record<"folder" | "record" | "credentials" | "config", string> {
  const folder = join(home, "tunnel");
  return {
    folder,
    record: join(folder, "tunnel.json"),
    credentials: join(folder, "credentials.json"),
    config: join(folder, "config.yml"),
  };
}

export function readNamedTunnel(home: string): NamedTunnel | undefined {
  return parseJson(readTextIfExists(namedFiles(home).record) ?? "", NamedTunnel);
}

export function requireNamedTunnel(home: string): { id: string; url: string } {
  const { id, url } = readNamedTunnel(home) ?? {};
  if (!id || !url) throw new AppError("tunnel_not_set_up");
  return { id, url };
}

/** A Cloudflare tunnel under the user's own domain. Its secret reaches cloudflared in a file only. */
export function namedTunnel(home: string, localUrl: string): Connector {
  const { id, url } = requireNamedTunnel(home);
  const { credentials, config } = namedFiles(home);
  return {
    ...CLOUDFLARED,
    async prepare() {
      const file = findProgram("cloudflared");
      if (!file) return undefined;
      const values = { id, credentials, hostname: new URL(url).hostname, service: localUrl };
      writeFileSync(config, fillTemplate("cloudflared.yml", values, JSON.stringify));
      return cloudflaredLaunch({ file, config, args: ["run", ...OVER_TCP, id] }, async () => url);
    },
  };
}
