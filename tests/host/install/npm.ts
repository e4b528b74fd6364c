import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";
import { ROOT, type Sandbox } from "../../support/sandbox.ts";

/** What npm needs of the real environment to reach its registry. */
const INHERITED = /^(npm_config_registry|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i;

/** npm in the sandbox, with a cache and a global folder of its own. `node` becomes the sandbox's Node. */
export function npmIn(sandbox: Sandbox, node: string) {
  const prefix = join(sandbox.root, "global packages");
  const npmPath = which.sync("npm", { path: `${dirname(node)}:${process.env.PATH}` });
  for (const name of ["node", "pocketdeck"]) rmSync(join(sandbox.bin, name));
  symlinkSync(node, join(sandbox.bin, "node"));
  symlinkSync(npmPath, join(sandbox.bin, "npm"));
  symlinkSync(join(prefix, "bin", "pocketdeck"), join(sandbox.bin, "pocketdeck"));

  const nodeFolder = join(dirname(node), "..");
  const prebuilds = sandbox.folder("prebuilds");
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    PATH: `${sandbox.env.PATH}:${process.env.PATH}`,
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
    npm_config_cache: join(sandbox.root, "npm-cache"),
    npm_config_prefix: prefix,
    npm_config_better_sqlite3_local_prebuilds: prebuilds,
    npm_config_build_from_source: "better-sqlite3",
    ...(existsSync(join(nodeFolder, "include", "node")) && { npm_config_nodedir: nodeFolder }),
  };

  async function run(file: string, args: string[], cwd?: string): Promise<string> {
    const { code, stdout, stderr } = await sandbox.run(file, args, { env, cwd });
    if (code) throw new Error(`${file} ${args.join(" ")}:\n${stdout}${stderr}`);
    return stdout.trim();
  }

  return {
    installed: join(prefix, "lib", "node_modules", "pocketdeck"),
    run: (args: string[], cwd?: string) => run("npm", args, cwd),

    /** The checkout's files as they are now, committed to a repository of their own. */
    async copyOfCheckout(): Promise<string> {
      const copy = sandbox.folder("source");
      const git = (...args: string[]) => run("git", ["--git-dir", join(copy, ".git"), ...args], copy);
      await run("git", ["init", "-q", copy]);
      await git("--work-tree", ROOT, "add", "--all");
      await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Copy");
      await git("reset", "-q", "--hard");
      return copy;
    },

    /** Offers the SQLite binary under `folder` to its install script, which otherwise compiles one. */
    async offerPrebuilt(folder: string): Promise<void> {
      const module = join(folder, "node_modules", "better-sqlite3");
      const { version } = JSON.parse(readFileSync(join(module, "package.json"), "utf8"));
      const abi = await run(node, ["-p", "process.versions.modules"]);
      const name = `better-sqlite3-v${version}-node-v${abi}-${process.platform}-${process.arch}.tar.gz`;
      await run("tar", ["-czf", join(prebuilds, name), "build/Release/better_sqlite3.node"], module);
      env.npm_config_build_from_source = "";
    },
  };
}
