import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { loopbackCertificate } from "../../support/certificate.ts";
import { sparePort } from "../../support/port.ts";
import type { Sandbox } from "../../support/sandbox.ts";

type Condition =
  "crash" | "offline" | "slow" | "stubborn" | "no-websockets" | "signed-out" | "funnel-enabled";

/** Puts the stand-in cloudflared and tailscale on the sandbox's PATH, and has it trust their certificate. */
export async function installTunnels(sandbox: Sandbox) {
  const file = (name: string) => join(sandbox.home, "edge", name);
  const lines = (name: string) =>
    existsSync(file(name)) ? readFileSync(file(name), "utf8").trim().split("\n") : [];
  mkdirSync(file(""));
  const { key, cert } = loopbackCertificate(sandbox);
  sandbox.write(file("key.pem"), key);
  sandbox.write(file("cert.pem"), cert);
  const port = await sparePort();
  sandbox.write(file("port"), String(port));
  const secondPort = await sparePort();
  sandbox.write(file("second-port"), String(secondPort));
  for (const program of ["cloudflared", "tailscale"]) {
    symlinkSync(join(import.meta.dirname, `${program}-stand-in.mjs`), join(sandbox.bin, program));
  }
  return {
    /** Where a named tunnel or Tailscale listens. */
    port,
    /** Another that Funnel serves. */
    secondPort,
    host: `127.0.0.1:${port}`,
    account: () => JSON.parse(readFileSync(file("account.json"), "utf8")),
    setAccount: (account: object) => sandbox.write(file("account.json"), JSON.stringify(account)),
    /** The arguments and environment of every call. */
    calls: () => lines("calls").join("\n"),
    set: (condition: Condition) => sandbox.write(file(condition), ""),
    clear: (condition: Condition) => rmSync(file(condition)),
    /** Whether Tailscale has printed its link, and waits for consent. */
    isAsking: () => existsSync(file("asking")),
    runs: () => lines("runs").map((line) => JSON.parse(line)),
    requests: () => lines("requests"),
    /** Runs curl against the tunnel, as a device outside would. */
    curl: (...args: string[]) => sandbox.run("curl", ["-sS", "--cacert", file("cert.pem"), ...args]),
  };
}
