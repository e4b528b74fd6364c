import { AppError } from "../../shared/errors.ts";
import { Config, loadConfig } from "../core/config.ts";
import { createDataFolder } from "../core/home.ts";
import { startServer } from "../server.ts";
import type { UpFlags } from "./up.ts";

function withFlags(config: Config, { port, ...flags }: UpFlags): Config {
  const result = Config.safeParse({ ...config, ...flags, ...(port && { port: Number(port) }) });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const flag = String(issue?.path[0]).replace("publicUrl", "public-url");
  throw new AppError("bad_request", `--${flag}: ${issue?.message}.`);
}

export async function serve(flags: UpFlags): Promise<void> {
  const home = createDataFolder();
  const server = await startServer(home, withFlags(loadConfig(home), flags));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => server.stop().finally(() => process.exit()));
  }
  console.log(`pocketdeck is serving at ${server.core.addresses.localUrl}`);
}
