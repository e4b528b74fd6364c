import type { TunnelKind } from "../../shared/transport/contract.ts";
import { configPath, loadConfig, saveSetting } from "../platform/config.ts";
import { requireCloudflared } from "../transport/tunnel/account.ts";
import { enableFunnel } from "../transport/tunnel/funnel.ts";
import { type LoginSetup, setUpByLogin, setUpByToken } from "../transport/tunnel/named-setup.ts";
import { tailscaleUrl } from "../transport/tunnel/tailscale.ts";

export type AddressChoice =
  | ({ way: "login" } & LoginSetup)
  | { way: "token"; url: string; token: string }
  | { way: "tailscale" | "funnel" | "quick" };

const kindOf = ({ way }: AddressChoice): TunnelKind => (way === "login" || way === "token" ? "named" : way);

/** What `applyChoice` will change, a line for each. */
export function changesFor(home: string, choice: AddressChoice): string[] {
  const { publicUrl } = loadConfig(home);
  const atCloudflare =
    choice.way === "login"
      ? [
          "Open Cloudflare's login in the browser, unless cloudflared is logged in",
          `Make the Cloudflare tunnel ${choice.name}, or adopt it if it exists`,
          `Add a DNS record that leads ${new URL(choice.url).hostname} to it`,
        ]
      : [];
  return [
    ...atCloudflare,
    ...(choice.way === "funnel" ? ["Ask Tailscale to turn Funnel on for this machine, unless it is on"] : []),
    ...(kindOf(choice) === "named" ? [`Keep the tunnel's secret in ${home}/tunnel`] : []),
    `Set "tunnel" to "${kindOf(choice)}"${publicUrl ? ', and remove "publicUrl",' : ""} in ${configPath(home)}`,
  ];
}

async function prepare(home: string, choice: AddressChoice): Promise<string> {
  const { port, tailscalePort } = loadConfig(home);
  switch (choice.way) {
    case "login":
      await setUpByLogin(home, choice);
      return `The address is ${choice.url}.`;
    case "token":
      setUpByToken(home, choice.url, choice.token);
      return `The address is ${choice.url}. In the dashboard, have the tunnel lead it to http://127.0.0.1:${port}.`;
    case "tailscale":
      return `The address is ${await tailscaleUrl(tailscalePort)}. The phone needs Tailscale switched on.`;
    case "funnel": {
      const url = await enableFunnel(tailscalePort, console.error);
      return `The address is ${url}. The first time, a phone may not find it for ten minutes.`;
    }
    case "quick":
      requireCloudflared();
      return "The address will be new at each start.";
  }
}

/** Says what the address is now. The settings change last, so a failure leaves the old way in working. */
export async function applyChoice(home: string, choice: AddressChoice): Promise<string> {
  const outcome = await prepare(home, choice);
  if (loadConfig(home).publicUrl) saveSetting(home, "publicUrl", undefined);
  saveSetting(home, "tunnel", kindOf(choice));
  return outcome;
}
