import { z } from "zod";
import { AppError } from "../../shared/errors.ts";
import { TAILSCALE_RECHECK_MS } from "../../shared/tunnel/limits.ts";
import { parseJson } from "../core/json.ts";
import { childEnvironment, findProgram } from "../core/programs.ts";
import { run } from "../core/run.ts";
import type { Connector } from "./connector.ts";

const INSTALL_HINT = "Install Tailscale here and on the phone, and sign in to both.";
// The Mac app puts nothing on the PATH.
const MAC_APP = "/Applications/Tailscale.app/Contents/MacOS/Tailscale";

const Status = z.object({
  BackendState: z.string(),
  Self: z.object({ DNSName: z.string() }).nullish(),
  CertDomains: z.array(z.string()).nullish(),
});

const findTailscale = (): string | undefined => findProgram("tailscale") ?? findProgram(MAC_APP);
// With no terminal, the Mac app would open its window in place of answering.
const environment = (): NodeJS.ProcessEnv => ({ ...childEnvironment(), TAILSCALE_BE_CLI: "1" });
const ask = (file: string, ...args: string[]): Promise<string> =>
  run(file, [...args, "--json"], { env: environment() }).catch(() => "");

/** This machine's address in the tailnet. Throws, with the fix, while it has none. */
export async function tailscaleUrl(port: number): Promise<string> {
  const refuse = (message: string): never => {
    throw new AppError("tunnel_failed", message);
  };
  const file = findTailscale() ?? refuse(`tailscale was not found. ${INSTALL_HINT}`);
  const { BackendState, Self, CertDomains } = parseJson(await ask(file, "status"), Status) ?? {};
  if (BackendState !== "Running") refuse("Tailscale is not connected. Open it, or run `tailscale up`.");
  if (!Self?.DNSName || !CertDomains?.length) {
    return refuse(
      "The tailnet has no HTTPS. Turn on MagicDNS and HTTPS under DNS in Tailscale's admin console.",
    );
  }
  return new URL(`https://${Self.DNSName.replace(/\.$/, "")}:${port}`).origin;
}

/** `tailscale serve` in the foreground: it ends with its process, and leaves the user's own rules alone. */
export function tailscaleTunnel(port: number, localUrl: string): Connector {
  return {
    program: "tailscale",
    installHint: INSTALL_HINT,
    inPublicDns: false,
    async prepare() {
      const file = findTailscale();
      if (!file) return undefined;
      let url: string | undefined;
      let askAgainAt = 0;
      return {
        file,
        args: ["serve", `--https=${port}`, localUrl],
        env: environment(),
        async address() {
          if (url && Date.now() < askAgainAt) return url;
          askAgainAt = Date.now() + TAILSCALE_RECHECK_MS;
          const serving = (await ask(file, "serve", "status")).includes(JSON.stringify(localUrl));
          url = serving ? await tailscaleUrl(port).catch(() => undefined) : undefined;
          return url;
        },
      };
    },
  };
}
