import { AppError } from "../../shared/errors.ts";
import { Config } from "../platform/config.ts";

export interface UpFlags {
  port?: string;
  tunnel?: string;
  publicUrl?: string;
}

const EXPECTED: Record<keyof UpFlags, string> = {
  port: "--port takes a number from 0 to 65535",
  tunnel: "--tunnel takes none, quick, named, tailscale or funnel",
  publicUrl: "--public-url takes an address with no path, such as https://deck.example.com",
};

/** The settings, with the flags over them. A flag that names a way in replaces the saved one. */
export function withFlags(saved: Config, flags: UpFlags): Config {
  const port = flags.port === undefined ? saved.port : Number(flags.port.trim() || Number.NaN);
  const result = Config.safeParse({ ...saved, ...flags, port });
  if (!result.success) {
    const flag = result.error.issues[0]?.path[0] as keyof UpFlags;
    throw new AppError("bad_request", `${EXPECTED[flag]}, not ${JSON.stringify(flags[flag])}.`);
  }
  const config = result.data;
  if (flags.publicUrl && !flags.tunnel) config.tunnel = "none";
  if (flags.tunnel && !flags.publicUrl && config.tunnel !== "none") config.publicUrl = undefined;
  if (config.tunnel !== "none" && config.publicUrl) {
    const fix = "Give either the tunnel or the public URL, by flag or in config.json.";
    throw new AppError("bad_request", `A ${config.tunnel} tunnel has an address of its own. ${fix}`);
  }
  return config;
}
