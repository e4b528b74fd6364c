import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../support/sandbox.ts";

type Condition = "crash" | "offline" | "slow" | "stubborn";

/** Puts the stand-in cloudflared on the sandbox's PATH, and makes the sandbox trust its certificate. */
export async function installCloudflared(sandbox: Sandbox) {
  const file = (name: string) => join(sandbox.home, "edge", name);
  const lines = (name: string) =>
    existsSync(file(name)) ? readFileSync(file(name), "utf8").trim().split("\n") : [];
  mkdirSync(file(""));
  const config = sandbox.write(
    file("openssl.cnf"),
    "[req]\nprompt=no\ndistinguished_name=name\nx509_extensions=more\n[name]\nCN=localhost\n[more]\nsubjectAltName=DNS:localhost\n",
  );
  const output = ["-keyout", file("key.pem"), "-out", file("cert.pem")];
  const made = await sandbox.run("openssl", [
    "req",
    "-x509",
    "-nodes",
    "-newkey",
    "rsa:2048",
    "-config",
    config,
    ...output,
  ]);
  if (made.code) throw new Error(made.stderr);
  sandbox.env.NODE_EXTRA_CA_CERTS = file("cert.pem");
  symlinkSync(join(import.meta.dirname, "cloudflared-stand-in.mjs"), join(sandbox.bin, "cloudflared"));
  return {
    set: (condition: Condition) => sandbox.write(file(condition), ""),
    clear: (condition: Condition) => rmSync(file(condition)),
    runs: () => lines("runs").map((line) => JSON.parse(line)),
    requests: () => lines("requests"),
    /** Runs curl against the tunnel, as a device outside would. */
    curl: (...args: string[]) => sandbox.run("curl", ["-sS", "--cacert", file("cert.pem"), ...args]),
  };
}
