import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { WorkingFile } from "../../shared/repo/model.ts";
import { parsePatch } from "../../shared/repo/patch.ts";
import { testSandbox } from "../support/deck.ts";
import type { Sandbox, SandboxOptions } from "../support/sandbox.ts";
import { type Client, startServer } from "../support/server.ts";
import { ORIGIN } from "./github.ts";

type Files = Record<string, string | Uint8Array>;

/** A real repository in the sandbox, with `files` as its first commit if there are any. */
export async function createRepo(sandbox: Sandbox, files: Files = {}, root = sandbox.project) {
  async function git(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await sandbox.run("git", args, { cwd: root });
    if (code) throw new Error(`git ${args.join(" ")}: ${stderr}`);
    return stdout.replace(/\n$/, "");
  }
  function write(some: Files, mode?: number) {
    for (const [path, content] of Object.entries(some)) sandbox.write(join(root, path), content, mode);
  }
  async function commit(message: string, some: Files = {}) {
    write(some);
    await git("add", "--all");
    await git("commit", "--quiet", "--message", message);
    return git("rev-parse", "HEAD");
  }
  /** An origin that is named as GitHub's, and whose pushes go to a bare repository. */
  async function addOrigin(url = ORIGIN) {
    const bare = join(sandbox.root, "origin.git");
    await git("init", "--quiet", "--bare", bare);
    await git("remote", "add", "origin", url);
    await git("config", `url.${bare}.pushInsteadOf`, url);
    await git("push", "--quiet", "--set-upstream", "origin", "main");
    return (...args: string[]) => git("--git-dir", bare, ...args);
  }
  // No test's git can reach a network.
  const settings =
    '[user]\nname = Test\nemail = test@example.com\n[protocol]\nallow = never\n[protocol "file"]\nallow = always\n';
  sandbox.write(join(sandbox.home, ".gitconfig"), settings);
  await git("init", "--quiet", "--initial-branch=main");
  if (Object.keys(files).length) await commit("Begin", files);
  return {
    root,
    git,
    write,
    commit,
    addOrigin,
    read: (path: string) => readFileSync(join(root, path), "utf8"),
  };
}

/** The repo routes of a new session in `cwd`. */
export async function sessionIn(client: Client, cwd: string) {
  const { id } = (await client.post("/api/sessions", { cwd, command: ["cat"] })).body.session;
  const address = (route: string, query = {}) => `/api/sessions/${id}/${route}?${new URLSearchParams(query)}`;
  const get = (route: string, query = {}) => client.get(address(route, query));
  const post = (route: string, body = {}) => client.post(address(route), body);
  const files = async (): Promise<WorkingFile[]> => (await get("changes")).body.files;
  const shown = async (...paths: string[]) => (await files()).filter(({ path }) => paths.includes(path));
  return {
    id: id as string,
    get,
    post,
    files,
    shown,
    statuses: async () => Object.fromEntries((await files()).map(({ path, status }) => [path, status])),
    patch: async (query: object) => parsePatch((await get("diff", query)).body),
    commit: async (message: string, ...paths: string[]) =>
      post("commit", { message, files: await shown(...paths) }),
    save: (path: string, content: string, version?: string) =>
      client.request("PUT", address("file", { path }), { content, version }),
  };
}

/** The server, and one session in a repository. */
export async function startRepo(files: Files = { "a.txt": "one\n" }, options?: SandboxOptions) {
  const sandbox = await testSandbox(options);
  const [repo, server] = await Promise.all([createRepo(sandbox, files), startServer(sandbox)]);
  const phone = await server.pair();
  return { sandbox, server, phone, repo, session: await sessionIn(phone, repo.root) };
}

export const numbered = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
