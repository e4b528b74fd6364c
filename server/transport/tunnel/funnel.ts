import { AppError } from "../../../shared/errors.ts";
import { FUNNEL_CONSENT_MS } from "../../../shared/transport/limits.ts";
import { poll } from "../../platform/poll.ts";
import { capabilities, tailscaleCommand, tailscaleUrl } from "./tailscale.ts";
import { startTethered } from "./tether.ts";

const PORTS_CAPABILITY = "https://tailscale.com/cap/funnel-ports?ports=";

const isEnabled = async (): Promise<boolean> => (await capabilities()).includes("funnel");

/** Tailscale prints a link for the tailnet's admin and waits. What it then serves for a moment is a fixed text. */
async function askTailnet(port: number, say: (line: string) => void): Promise<void> {
  const asking = startTethered(tailscaleCommand("funnel", `--https=${port}`, "text:pocketdeck"), say);
  let hasEnded = false;
  const ended = asking.ended.then(() => {
    hasEnded = true;
  });
  await poll(async () => hasEnded || isEnabled(), FUNNEL_CONSENT_MS, 1000).finally(asking.stop);
  await ended;
}

/** `allowed` is such as "443,8443,10000-10010". */
function isAllowed(port: number, allowed: string): boolean {
  return allowed.split(",").some((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return port >= first && port <= last;
  });
}

/** Has the tailnet turn Funnel on if it is off, and gives the public address. Throws, with the fix, if it cannot. */
export async function enableFunnel(port: number, say: (line: string) => void): Promise<string> {
  if (!(await isEnabled())) await askTailnet(port, say);
  const granted = await capabilities();
  if (!granted.includes("funnel")) {
    const fix = "An admin of the tailnet turns it on at the link above. Then try again.";
    throw new AppError("tunnel_failed", `Funnel is not turned on for this machine. ${fix}`);
  }
  const ports = granted.find((name) => name.startsWith(PORTS_CAPABILITY))?.slice(PORTS_CAPABILITY.length);
  if (ports && !isAllowed(port, ports)) {
    const fix = `Set "tailscalePort" in config.json to one of ${ports}.`;
    throw new AppError("tunnel_failed", `Funnel does not serve port ${port}. ${fix}`);
  }
  return tailscaleUrl(port);
}
