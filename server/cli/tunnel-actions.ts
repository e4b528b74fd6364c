import { AppError } from "../../shared/errors.ts";
import type { TunnelStatus } from "../../shared/transport/contract.ts";
import { MAX_TOKEN_BYTES } from "../../shared/transport/limits.ts";
import { serviceStatus } from "../host/service/service.ts";
import { loadConfig } from "../platform/config.ts";
import { createDataFolder, dataFolder } from "../platform/home.ts";
import { readNamedTunnel } from "../transport/tunnel/named.ts";
import { defaultTunnelName, urlOfHostname } from "../transport/tunnel/named-setup.ts";
import { type AddressChoice, applyChoice } from "./address-choice.ts";
import { callServer } from "./client.ts";
import { type JsonFlag, report } from "./output.ts";
import { requireTerminal } from "./questions.ts";
import { runningServer } from "./running.ts";
import { startService } from "./service-actions.ts";

export interface TunnelFlags extends JsonFlag {
  hostname?: string;
  name?: string;
  overwriteDns?: boolean;
  tokenStdin?: boolean;
  tailscale?: boolean;
  funnel?: boolean;
}

const KINDS = {
  quick: "A quick tunnel",
  named: "A named tunnel",
  tailscale: "Tailscale",
  funnel: "Tailscale Funnel",
};

async function readToken(): Promise<string> {
  let token = "";
  for await (const chunk of process.stdin) {
    token += chunk;
    if (token.length > MAX_TOKEN_BYTES) throw new AppError("bad_tunnel_token");
  }
  return token;
}

/** The address that the settings give, in a few words. */
export function savedAddress(home: string): string | undefined {
  const { tunnel, publicUrl } = loadConfig(home);
  if (tunnel === "none") return publicUrl;
  return (tunnel === "named" && readNamedTunnel(home)?.url) || KINDS[tunnel];
}

async function choiceFrom(home: string, flags: TunnelFlags): Promise<AddressChoice | undefined> {
  const { hostname, name, overwriteDns = false, tokenStdin, tailscale } = flags;
  if (flags.funnel) return { way: "funnel" };
  if (tailscale) return { way: "tailscale" };
  if (hostname !== undefined) {
    const url = urlOfHostname(hostname);
    if (tokenStdin) return { way: "token", url, token: await readToken() };
    return { way: "login", url, name: name?.trim() ?? defaultTunnelName(home), overwriteDns };
  }
  if (name || overwriteDns || tokenStdin || flags.json)
    throw new AppError("bad_request", "Also give --hostname.");
  requireTerminal("Or give --funnel, --hostname or --tailscale.");
  return (await import("./address-questions.ts")).askForAddress(home, savedAddress(home));
}

async function putInUse(home: string): Promise<string> {
  const { state } = await serviceStatus(home);
  if (state === "running" || state === "stopped") return startService();
  if (await runningServer()) return "Stop `pocketdeck up` and start it again to use it.";
  return "`pocketdeck service install` keeps it open, or `pocketdeck up` for now.";
}

export async function setup(flags: TunnelFlags): Promise<void> {
  const home = createDataFolder();
  const choice = await choiceFrom(home, flags);
  if (!choice) return;
  const text = `${await applyChoice(home, choice)}\n${await putInUse(home)}`;
  report(flags, await currentStatus(home), text);
}

async function currentStatus(home: string): Promise<TunnelStatus> {
  const { tunnel: kind, publicUrl = null } = loadConfig(home);
  const url = kind === "named" ? (readNamedTunnel(home)?.url ?? null) : publicUrl;
  return callServer("GET /local/tunnel").catch(({ message }: Error) => ({
    kind,
    state: "off",
    url,
    problem: message,
  }));
}

export async function status(flags: JsonFlag): Promise<void> {
  const tunnel = await currentStatus(dataFolder());
  const { kind, state, url, problem } = tunnel;
  const none = url ? `Your own proxy, at ${url}.` : "No tunnel. Run `pocketdeck tunnel setup`.";
  const text = kind === "none" ? none : `${KINDS[kind]}${url ? ` at ${url}` : ""}: ${state}.`;
  report(flags, tunnel, [text, problem].filter(Boolean).join("\n"));
}
