import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import { TAILSCALE_RECHECK_MS } from "../../../shared/transport/limits.ts";
import { parseJson } from "../../platform/json.ts";
import { childEnvironment, findProgram } from "../../platform/programs.ts";
import { run } from "../../platform/run.ts";
import type { Connector, Launch } from "./connector.ts";

const INSTALL_HINT = "Install Tailscale on this machine, and sign in.";
// The Mac app puts nothing on the PATH.
const MAC_APP = "/Applications/Tailscale.app/Contents/MacOS/Tailscale";

const Status = z.object({
  BackendState: z.string(),
  Self: z.object({ DNSName: z.string(), CapMap: z.record(z.string(), z.unknown()).nullish() }).nullish(),
  CertDomains: z.array(z.string()).nullish(),
});

const Rules = z.object({ TCP: z.record(z.string(), z.unknown()).nullish() });
const ServeStatus = Rules.extend({ Foreground: z.record(z.string(), Rules).nullish() });

const findTailscale = (): string | undefined => findProgram("tailscale") ?? findProgram(MAC_APP);
// With no terminal, the Mac app would open its window in place of answering.
const environment = (): NodeJS.ProcessEnv => ({ ...childEnvironment(), TAILSCALE_BE_CLI: "1" });
const ask = (file: string, ...args: string[]): Promise<string> =>
  run(file, [...args, "--json"], { env: environment() }).catch(() => "");

function refuse(message: string): never {
  throw new AppError("tunnel_failed", message);
}

export function tailscaleCommand(...args: string[]): Omit<Launch, "address"> {
  const file = findTailscale() ?? refuse(`tailscale was not found. ${INSTALL_HINT}`);
  return { file, args, env: environment() };
}

async function connectedStatus(): Promise<z.infer<typeof Status>> {
  const status = parseJson(await ask(tailscaleCommand().file, "status"), Status);
  if (status?.BackendState !== "Running")
    refuse("Tailscale is not connected. Open it, or run `tailscale up`.");
  return status;
}

/** What the tailnet lets this machine do. Throws, with the fix, unless Tailscale is connected. */
export async function capabilities(): Promise<string[]> {
  return Object.keys((await connectedStatus()).Self?.CapMap ?? {});
}

/** The ports that `serve` or `funnel` already has a rule for. */
export async function servedPorts(): Promise<number[]> {
  const status = parseJson(await ask(tailscaleCommand().file, "serve", "status"), ServeStatus);
  const rules = [status, ...Object.values(status?.Foreground ?? {})];
  return rules.flatMap((rule) => Object.keys(rule?.TCP ?? {}).map(Number));
}

/** This machine's address. Throws, with the fix, while it has none. */
export async function tailscaleUrl(port: number): Promise<string> {
  const { Self, CertDomains } = await connectedStatus();
  if (!Self?.DNSName || !CertDomains?.length) {
    return refuse(
      "The tailnet has no HTTPS. Turn on MagicDNS and HTTPS under DNS in Tailscale's admin console.",
    );
  }
  return new URL(`https://${Self.DNSName.replace(/\.$/, "")}:${port}`).origin;
}

/**
 * `serve` reaches the tailnet, and `funnel` everyone. Each runs in the foreground, so that its rule
 * ends with its process and the user's own rules are left alone.
 */
export function tailscaleTunnel(command: "serve" | "funnel", port: number, localUrl: string): Connector {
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
        ...tailscaleCommand(command, `--https=${port}`, localUrl),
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
