import { mkdirSync, rmSync } from "node:fs";
import { hostname as machineName } from "node:os";
import writeFileAtomic from "write-file-atomic";
import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { Account, requireCloudflared } from "./account.ts";
import { type Credentials, credentialsFromToken } from "./credentials.ts";
import { type NamedTunnel, namedFiles, readNamedTunnel } from "./named.ts";

/** The address for a host name as people type or paste it. */
export function urlOfHostname(typed: string): string {
  const url = URL.parse(`https://${typed.trim().replace(/^https?:\/\//i, "")}`);
  if (url?.href === `${url?.origin}/` && /^([a-z\d-]+\.)+[a-z\d-]+$/.test(url.hostname)) return url.origin;
  const problem = `"${oneLine(typed, 100)}" is not a host name.`;
  throw new AppError("bad_request", `${problem} Give one under your domain, such as deck.example.com.`);
}

/** With the machine in it, so that two do not share a tunnel. It is kept: a Mac's name follows its network. */
export function defaultTunnelName(home: string): string {
  const machine = machineName().toLowerCase();
  return readNamedTunnel(home)?.name ?? `pocketdeck-${machine.replace(/\..*|[^a-z\d-]/g, "")}`;
}

function save(home: string, tunnel: NamedTunnel, credentials: Credentials): void {
  const files = namedFiles(home);
  mkdirSync(files.folder, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(files.credentials, JSON.stringify(credentials), { mode: 0o600 });
  writeFileAtomic.sync(files.record, JSON.stringify(tunnel));
}

/** For a tunnel made in Cloudflare's dashboard, where its host name is routed too. */
export function setUpByToken(home: string, url: string, token: string): void {
  const credentials = credentialsFromToken(token);
  requireCloudflared();
  const known = readNamedTunnel(home);
  const id = credentials.TunnelID;
  save(home, { id, madeHere: false, ...(known?.id === id && known), url }, credentials);
}

export interface LoginSetup {
  url: string;
  name: string;
  overwriteDns: boolean;
}

/** Makes the tunnel called `name`, or adopts it, and routes the host name to it. */
export async function setUpByLogin(home: string, { url, name, overwriteDns }: LoginSetup): Promise<void> {
  if (!/^\w[\w.-]*$/.test(name)) {
    throw new AppError(
      "bad_request",
      "A tunnel's name takes letters, digits, dots and dashes. Change --name.",
    );
  }
  const account = new Account(home);
  account.logIn();
  const known = readNamedTunnel(home);
  const found = await account.find(name);
  const isOurs = found !== undefined && found.id === known?.id;
  // Cloudflare would send this machine a share of whatever else that tunnel serves.
  if (found?.connections?.length && !isOurs) {
    const fix = "Stop it there, or choose another with --name.";
    throw new AppError("tunnel_failed", `The tunnel ${name} is running somewhere else. ${fix}`);
  }
  if (!found) await account.create(name);
  const credentials = await account.credentials(name);
  const tunnel = { id: credentials.TunnelID, name, madeHere: isOurs ? known.madeHere : !found };
  // Saved before the DNS step, which often fails, unless that would replace a tunnel that works.
  if (!known?.url) save(home, { ...tunnel, url: null }, credentials);
  await account.route(tunnel.id, new URL(url).hostname, overwriteDns);
  save(home, { ...tunnel, url }, credentials);
}

/** Returns what is left to do by hand. The local secret is deleted even if Cloudflare cannot be reached. */
export async function removeNamedTunnel(
  home: string,
  { id, name, url, madeHere }: NamedTunnel,
): Promise<string[]> {
  // cloudflared has no command for it.
  const left = url ? [`Delete the DNS record of ${new URL(url).hostname} in Cloudflare's dashboard.`] : [];
  try {
    if (madeHere) await new Account(home).delete(id);
  } catch {
    left.push(`The tunnel ${name} could not be deleted. If the dashboard still lists it, delete it there.`);
  }
  rmSync(namedFiles(home).folder, { recursive: true });
  return left;
}
