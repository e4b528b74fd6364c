import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { freePort } from "../../platform/free-port.ts";
import { childEnvironment } from "../../platform/programs.ts";
import type { Launch } from "./connector.ts";
import { probe } from "./probe.ts";

export const CLOUDFLARED = {
  program: "cloudflared",
  installHint: "Install it with `brew install cloudflared`, or from Cloudflare's downloads page.",
  inPublicDns: true,
};

/** Its own choice is QUIC, and many office networks drop UDP. It then takes minutes to fall back, or never does. */
export const OVER_TCP = ["--protocol", "http2"];

/** cloudflared reads every flag from a TUNNEL_ variable too, and the user's are for other tunnels. */
export function cloudflaredEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(childEnvironment()).filter(([name]) => !name.startsWith("TUNNEL_")),
  );
}

/** Without a file of ours it reads ~/.cloudflared/config.yml, and acts on the tunnel named there. */
export function plainConfig(home: string): string {
  const path = join(home, "cloudflared.yml");
  writeFileSync(path, "no-autoupdate: true\n");
  return path;
}

/** `address` is asked only while cloudflared is connected, and gets the URL of its metrics server. */
export async function cloudflaredLaunch(
  { file, config, args }: { file: string; config: string; args: string[] },
  address: (metricsUrl: string, signal: AbortSignal) => Promise<string | undefined>,
): Promise<Launch> {
  const metrics = `127.0.0.1:${await freePort()}`;
  return {
    file,
    args: ["tunnel", "--config", config, "--metrics", metrics, "--grace-period", "1s", ...args],
    env: cloudflaredEnvironment(),
    address: async (signal) =>
      (await probe(`http://${metrics}/ready`, z.object({}), signal)) && address(`http://${metrics}`, signal),
  };
}
