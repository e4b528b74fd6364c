import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { z } from "zod";
import { childEnvironment, findProgram } from "../core/programs.ts";
import type { Connector } from "./connector.ts";
import { probe } from "./probe.ts";

const Ready = z.object({});
const QuickTunnel = z.object({ hostname: z.string().regex(/^[a-z\d.-]+(:\d+)?$/) });

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** cloudflared reads every flag from a TUNNEL_ variable too, and the user's are for other tunnels. */
function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(childEnvironment()).filter(([name]) => !name.startsWith("TUNNEL_")),
  );
}

/** A Cloudflare tunnel that needs no account, and gets a new address at each start. */
export function quickTunnel(home: string, localUrl: string): Connector {
  return {
    program: "cloudflared",
    installHint: "Install it with `brew install cloudflared`, or from https://pkg.cloudflare.com.",
    async prepare() {
      const file = findProgram("cloudflared");
      if (!file) return undefined;
      // Without one of ours it reads ~/.cloudflared/config.yml, whose rules break a quick tunnel.
      const config = join(home, "cloudflared-quick.yml");
      writeFileSync(config, "no-autoupdate: true\n");
      const metrics = `127.0.0.1:${await freePort()}`;
      return {
        file,
        args: ["tunnel", "--config", config, "--metrics", metrics, "--grace-period", "1s", "--url", localUrl],
        env: environment(),
        async address(signal) {
          if (!(await probe(`http://${metrics}/ready`, Ready, signal))) return undefined;
          const tunnel = await probe(`http://${metrics}/quicktunnel`, QuickTunnel, signal);
          return tunnel && `https://${tunnel.hostname}`;
        },
      };
    },
  };
}
