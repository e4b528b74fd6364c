import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { AppError } from "../../shared/errors.ts";
import { ACCOUNT_TIMEOUT_MS } from "../../shared/tunnel/limits.ts";
import { oneLine } from "../../shared/visible-text.ts";
import { parseJson } from "../core/json.ts";
import { findProgram } from "../core/programs.ts";
import { run } from "../core/run.ts";
import { CLOUDFLARED, cloudflaredEnvironment, plainConfig } from "./cloudflared.ts";
import { type Credentials, credentialsFromToken } from "./credentials.ts";
import { namedFiles } from "./named.ts";

const Listed = z.object({ id: z.string(), name: z.string(), connections: z.array(z.unknown()).nullish() });

export function requireCloudflared(): string {
  const file = findProgram("cloudflared");
  if (!file) throw new AppError("tunnel_failed", `cloudflared was not found. ${CLOUDFLARED.installHint}`);
  return file;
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
    const certificate = join(homedir(), ".cloudflared", "cert.pem");
    if (existsSync(certificate)) return;
    spawnSync(this.#file, this.#arguments(["login"]), { env: cloudflaredEnvironment(), stdio: [0, 2, 2] });
    if (!existsSync(certificate)) throw new AppError("tunnel_failed", "The login did not finish. Try again.");
  }

  async find(name: string): Promise<z.infer<typeof Listed> | undefined> {
    const output = await this.#run("list", "--output", "json", "--name", name);
    return parseJson(output, z.array(Listed))?.find((tunnel) => tunnel.name === name);
  }

  async create(name: string): Promise<void> {
    const { folder } = namedFiles(this.#home);
    // It would leave its own copy of the secret in ~/.cloudflared, and refuses a file that exists.
    const copy = join(folder, "created.json");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await this.#run("create", "--credentials-file", copy, name).finally(() => rmSync(copy, { force: true }));
  }

  async credentials(name: string): Promise<Credentials> {
    return credentialsFromToken(await this.#run("token", name));
  }

  async route(id: string, hostname: string, overwrite: boolean): Promise<void> {
    const flags = overwrite ? ["--overwrite-dns"] : [];
    await this.#run("route", "dns", ...flags, id, hostname).catch((error: Error) => {
      if (!error.message.includes("already exists")) throw error;
      const fix = "Choose another name, or replace the record with --overwrite-dns.";
      throw new AppError("tunnel_failed", `${hostname} already has a DNS record. ${fix}`);
    });
  }

  async delete(id: string): Promise<void> {
    // Cloudflare lists a stopped tunnel's connections for a while, and refuses without --force.
    await this.#run("delete", "--force", id);
  }

  #arguments(args: string[]): string[] {
    return ["tunnel", "--config", plainConfig(this.#home), ...args];
  }

  #run(...args: string[]): Promise<string> {
    const options = { env: cloudflaredEnvironment(), timeoutMs: ACCOUNT_TIMEOUT_MS };
    return run(this.#file, this.#arguments(args), options).catch(({ stderr }: { stderr: string }) => {
      const said = oneLine(stderr.trim().split("\n").at(-1) || "no answer", 300);
      const fix = "Check the network and the account, and try again.";
      throw new AppError("tunnel_failed", `\`cloudflared tunnel ${args[0]}\` failed (${said}). ${fix}`);
    });
  }
}
