import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

/** The sandbox's self-signed certificate for loopback. A server started after this trusts it. */
export function loopbackCertificate(sandbox: Sandbox) {
  const [keyPath, certPath] = [join(sandbox.root, "tls.key"), join(sandbox.root, "tls.crt")];
  if (!existsSync(certPath)) {
    const config = sandbox.write(
      join(sandbox.root, "tls.cnf"),
      "[req]\ndistinguished_name=dn\nx509_extensions=ext\n[dn]\n[ext]\nsubjectAltName=DNS:localhost,DNS:*.localhost,DNS:deck.localhost,IP:127.0.0.1\n",
    );
    const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=localhost"];
    execFileSync("openssl", [...request, "-config", config, "-keyout", keyPath, "-out", certPath], {
      stdio: "ignore",
    });
  }
  sandbox.env.NODE_EXTRA_CA_CERTS = certPath;
  return { key: readFileSync(keyPath), cert: readFileSync(certPath) };
}
