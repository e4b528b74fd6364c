import { z } from "zod";
import { findProgram } from "../../platform/programs.ts";
import { CLOUDFLARED, cloudflaredLaunch, OVER_TCP, plainConfig } from "./cloudflared.ts";
import type { Connector } from "./connector.ts";
import { probe } from "./probe.ts";

const QuickTunnel = z.object({ hostname: z.string().regex(/^[a-z\d.-]+(:\d+)?$/) });

/** A Cloudflare tunnel that needs no account, and gets a new address at each start. */
export function quickTunnel(home: string, localUrl: string): Connector {
  return {
    ...CLOUDFLARED,
    async prepare() {
      const file = findProgram("cloudflared");
      if (!file) return undefined;
      const command = { file, config: plainConfig(home), args: [...OVER_TCP, "--url", localUrl] };
      return cloudflaredLaunch(command, async (metricsUrl, signal) => {
        const tunnel = await probe(`${metricsUrl}/quicktunnel`, QuickTunnel, signal);
        return tunnel && `https://${tunnel.hostname}`;
      });
    },
  };
}
