import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../server/transport/tunnel/cloudflared.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Puts a stand-in service manager first on the sandbox's PATH, and gives the service a free port. */
export async function installManager(sandbox: Sandbox, program: "launchctl" | "systemctl" = "launchctl") {
  const path = join(sandbox.bin, program);
  symlinkSync(join(import.meta.dirname, "manager-stand-in.mjs"), path);
  sandbox.onDispose(() => sandbox.run(process.execPath, [path, "log-out"]));
  const port = await freePort();
  const settings = { port, todos: { mirror: "off" } };
  sandbox.write(join(sandbox.dataDir, "config.json"), JSON.stringify(settings));
  return {
    url: `http://127.0.0.1:${port}`,
    status: async () => JSON.parse((await sandbox.pocketdeck("service", "status", "--json")).stdout),
  };
}
