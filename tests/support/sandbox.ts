import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join, resolve as resolvePath } from "node:path";
import which from "which";
import { scratchEnvironment, skipFirstRun } from "../../server/agents/claude/selftest/account.ts";
import { messagesApi } from "../../server/agents/claude/selftest/model.ts";
import * as codexAccount from "../../server/agents/codex/selftest/account.ts";
import { responsesApi } from "../../server/agents/codex/selftest/model.ts";
import { lineage, listProcesses } from "../../server/platform/processes.ts";
import { startModel } from "./model.ts";

export const ROOT = join(import.meta.dirname, "..", "..");
export const CLI = join(ROOT, "dist", "cli.js");
const CLAUDE = join(ROOT, "node_modules", ".bin", "claude");
const CODEX = join(ROOT, "node_modules", ".bin", "codex");
/** The tmux that tests run: the one that `POCKETDECK_TEST_TMUX` names, or else the one on the PATH. */
export const TMUX = resolvePath(which.sync(process.env.POCKETDECK_TEST_TMUX || "tmux"));
const OSASCRIPT = new URL("../todos/osascript-stand-in.mjs", import.meta.url).href;

export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
}

export interface SandboxOptions {
  /** The scratch home's own name, for trying awkward ones. */
  homeName?: string;
  env?: Record<string, string>;
  /** Installs Codex too, with these changes to its scratch config. */
  codex?: boolean | codexAccount.CodexConfig;
}

/**
 * A scratch machine: its own home, Claude settings, tmux server and scripted model. Nothing of
 * the real environment gets in, and `dispose` ends only what was started here.
 */
export async function createSandbox({ homeName = "home", env: extraEnv = {}, codex }: SandboxOptions = {}) {
  // Not the system's temporary folder: on macOS that is too long for a socket's path.
  const root = realpathSync(mkdtempSync("/tmp/pocketdeck-"));
  const home = join(root, homeName);
  const bin = join(root, "bin");
  const claudeDir = join(home, ".claude");
  const codexDir = join(home, ".codex");
  const tmuxSocket = join(root, "tmux.sock");
  for (const folder of [bin, claudeDir, join(root, "tmp")]) mkdirSync(folder, { recursive: true });
  symlinkSync(realpathSync(CLAUDE), join(bin, "claude"));
  if (codex) installCodex(bin, codexDir);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(TMUX, join(bin, "tmux"));
  symlinkSync(CLI, join(bin, "pocketdeck"));
  // On a Mac, the todo mirror would otherwise write to the real Reminders.
  write(join(bin, "osascript"), `#!/usr/bin/env node\nimport(${JSON.stringify(OSASCRIPT)});\n`, 0o755);
  // Nor may Claude Code reach the real Keychain. 44 is "no such item".
  write(join(bin, "security"), "#!/bin/sh\nexit 44\n", 0o755);

  const model = await startModel(messagesApi, responsesApi);
  const cleanUps: (() => unknown)[] = [];
  const trusted: string[] = [];
  const env: Record<string, string> = {
    HOME: home,
    ...scratchEnvironment(claudeDir, model.url),
    CODEX_HOME: codexDir,
    ...(codex && codexAccount.scratchEnvironment(codexDir)),
    POCKETDECK_HOME: join(home, ".pocketdeck"),
    POCKETDECK_TMUX_SOCKET: tmuxSocket,
    TMUX_TMPDIR: join(root, "tmp"),
    TMPDIR: join(root, "tmp"),
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    TERM: "xterm-256color",
    SHELL: "/bin/sh",
    PATH: `${bin}:/usr/bin:/bin`,
    ...extraEnv,
  };

  function run(file: string, args: string[], options: { cwd?: string; env?: object; input?: string } = {}) {
    return new Promise<RunResult>((resolve) => {
      const settings = { cwd: options.cwd ?? home, env: { ...env, ...options.env }, maxBuffer: 2 ** 28 };
      const child = execFile(file, args, settings, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) || 1 : 0, stdout, stderr }),
      );
      child.stdin?.on("error", () => {}).end(options.input);
    });
  }

  async function tmux(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await run(join(bin, "tmux"), ["-u", "-S", tmuxSocket, ...args]);
    if (code) throw new Error(`tmux ${args.join(" ")}: ${stderr}`);
    return stdout.replace(/\n$/, "");
  }

  function write(path: string, content: string | Uint8Array, mode?: number): string {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode });
    return path;
  }

  /** Makes a folder in the home. Unless told otherwise, the agents already trust it. */
  function folder(name: string, { trust = true } = {}): string {
    const path = join(home, name);
    mkdirSync(path, { recursive: true });
    if (trust) trusted.push(path);
    skipFirstRun(claudeDir, trusted);
    if (codex) codexAccount.writeConfig(codexDir, model.url, trusted, codex === true ? {} : codex);
    return path;
  }

  return {
    root,
    home,
    /** First on the PATH: stand-ins for programs go here. */
    bin,
    claudeDir,
    codexDir,
    dataDir: env.POCKETDECK_HOME as string,
    tmuxSocket,
    env,
    model,
    /** A trusted folder to work in. */
    project: folder("app"),
    folder,
    write,
    run,
    tmux,
    pocketdeck: (...args: string[]) => run(process.execPath, [CLI, ...args]),
    onDispose: (cleanUp: () => unknown) => void cleanUps.push(cleanUp),
    async dispose() {
      for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
      const server = Number(await tmux("display", "-p", "#{pid}").catch(() => ""));
      const processes = await listProcesses();
      for (const { pid, parent } of processes.values()) {
        if (server && lineage(processes, parent).some((above) => above.pid === server)) killGroup(pid);
      }
      await tmux("kill-server").catch(() => {});
      if (codex) await codexAccount.endDaemon(codexDir);
      model.stop();
      // A hook may still be writing. Unlike `rmSync`, this lists the folder again for each retry.
      await rm(root, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

function installCodex(bin: string, codexDir: string): void {
  symlinkSync(realpathSync(CODEX), join(bin, "codex"));
  // Without this link, Codex copies its 400 MB into each new home, and starts an updater for that copy.
  const build = join(ROOT, "node_modules", "@openai", `codex-${process.platform}-${process.arch}`, "vendor");
  const daemon = join(codexDir, "packages", "app-server-daemon");
  mkdirSync(daemon, { recursive: true });
  symlinkSync(realpathSync(join(build, readdirSync(build)[0] as string)), join(daemon, "current"));
}

export function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;
