import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { ACCOUNT_TIMEOUT_MS } from "../../../shared/transport/limits.ts";
import { parseJson } from "../../platform/json.ts";
import { findProgram } from "../../platform/programs.ts";
import { CLOUDFLARED, cloudflaredEnvironment, plainConfig } from "./cloudflared.ts";
import { type Credentials, credentialsFromToken } from "./credentials.ts";
import { namedFiles } from "./named.ts";

const Listed = z.object({ id: z.string(), name: z.string(), connections: z.array(z.unknown()).nullish() });

export function requireCloudflared(): string {
  const file = findProgram("cloudflared");
  if (!file) throw new AppError("tunnel_failed", `cloudflared was not found. ${CLOUDFLARED.installHint}`);
  return file;
}

export function isLoggedIn(): boolean {
  return existsSync(join(homedir(), ".cloudflared", "cert.pem"));
}

/** The user's Cloudflare account, through cloudflared's own login. */
export class Account {
  readonly #home: string;
  readonly #file = requireCloudflared();

  constructor(home: string) {
    this.#home = home;
  }

  /** Opens the browser and waits, unless cloudflared has logged in before. */
  logIn(): void {
    if (isLoggedIn()) return;
    spawnSync(this.#file, this.#arguments(["login"]), { env: cloudflaredEnvironment(), stdio: [0, 2, 2] });
    if (!isLoggedIn()) throw new AppError("tunnel_failed", "The login did not finish. Try again.");
  }

  async find(name: string): Promise<z.infer<typeof Listed> | undefined> {
    const { stdout } = await this.#run("list", "--output", "json", "--name", name);
    return parseJson(stdout, z.array(Listed))?.find((tunnel) => tunnel.name === name);
  }

  async create(name: string): Promise<void> {
    const { folder } = namedFiles(this.#home);
    // It would leave its own copy of the secret in ~/.cloudflared, and refuses a file that exists.
    const copy = join(folder, "created.json");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await this.#run("create", "--credentials-file", copy, name).finally(() => rmSync(copy, { force: true }));
  }

  async credentials(name: string): Promise<Credentials> {
    return credentialsFromToken((await this.#run("token", name)).stdout);
  }

  async route(id: string, hostname: string, overwrite: boolean): Promise<void> {
    const flags = overwrite ? ["--overwrite-dns"] : [];
    const { stderr } = await this.#run("route", "dns", ...flags, id, hostname).catch((error: Error) => {
      if (!error.message.includes("already exists")) throw error;
      const fix = "Choose another name, or replace the record with --overwrite-dns.";
      throw new AppError("tunnel_failed", `${hostname} already has a DNS record. ${fix}`);
    });
    // A login covers one zone. For a name outside it, Cloudflare appends that zone and reports success.
    const made = stderr.split(/\s+/).find((word) => word.startsWith(`${hostname}.`));
    if (!made) return;
    const zone = made.slice(hostname.length + 1);
    const fix = `Delete it in the dashboard. Then choose a name under ${zone}, or move ~/.cloudflared/cert.pem away to log in to the other domain.`;
    throw new AppError(
      "tunnel_failed",
      `cloudflared is logged in to ${zone}, so the record that it made is ${made}. ${fix}`,
    );
  }

  async delete(id: string): Promise<void> {
    // Cloudflare lists a stopped tunnel's connections for a while, and refuses without --force.
    await this.#run("delete", "--force", id);
  }

  #arguments(args: string[]): string[] {
    return ["tunnel", "--config", plainConfig(this.#home), ...args];
  }

  #run(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    const options = { env: cloudflaredEnvironment(), timeout: ACCOUNT_TIMEOUT_MS };
    return promisify(execFile)(this.#file, this.#arguments(args), options).catch(
      ({ stderr }: { stderr: string }) => {
        const said = oneLine(stderr.trim().split("\n").at(-1) || "no answer", 300);
        const fix = "Check the network and the account, and try again.";
        throw new AppError("tunnel_failed", `\`cloudflared tunnel ${args[0]}\` failed (${said}). ${fix}`);
      },
    );
  }
}
