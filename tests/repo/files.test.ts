import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO_ROUTES } from "../../shared/repo/contract.ts";
import { MAX_EDIT_BYTES } from "../../shared/repo/limits.ts";
import { createRepo, sessionIn, startRepo } from "./fixture.ts";
import { startGitHub } from "./github.ts";

test("a save keeps line endings, BOM and mode, and a stale one gets 409 with the current file", async () => {
  const { repo, session } = await startRepo({
    crlf: "\uFEFFa\r\nb\r\n",
    mixed: "a\r\nb\nc\r\nd\n",
    bare: "a\rb\nc",
  });
  chmodSync(join(repo.root, "crlf"), 0o750);
  const resave = async (path: string, content: string) =>
    session.save(path, content, (await session.get("file", { path })).body.version);
  await resave("crlf", "a\n한\nb\n");
  await resave("mixed", "a\nnew\nb\nc\nd\n");
  await resave("bare", "a\rb\nC");
  expect(["crlf", "mixed", "bare"].map(repo.read)).toEqual([
    "\uFEFFa\r\n한\r\nb\r\n",
    "a\r\nnew\nb\nc\r\nd\n",
    "a\rb\nC",
  ]);
  expect(statSync(join(repo.root, "crlf")).mode & 0o777).toBe(0o750);

  const { version } = (await session.get("file", { path: "bare" })).body;
  repo.write({ bare: "the agent's" });
  for (const stale of [version, undefined]) {
    expect(await session.save("bare", "mine", stale)).toMatchObject({
      status: 409,
      body: { current: { content: "the agent's" } },
    });
  }
  rmSync(join(repo.root, "bare"));
  expect(await session.save("bare", "mine", version)).toMatchObject({ status: 409, body: { current: null } });
});

test("a binary, non-UTF-8 or oversized file is read-only with its reason, and is never written", async () => {
  const files = {
    binary: Buffer.from([1, 0, 2]),
    "not UTF-8": Buffer.from("caf\xe9", "latin1"),
    "larger than": Buffer.alloc(MAX_EDIT_BYTES + 1, "x"),
  };
  const { sandbox, repo, session } = await startRepo(files);
  for (const [path, bytes] of Object.entries(files)) {
    const { readOnly, version } = (await session.get("file", { path })).body;
    expect(readOnly).toContain(path);
    expect((await session.save(path, "damage", version)).status).toBe(422);
    expect(readFileSync(join(repo.root, path)).equals(bytes)).toBe(true);
  }
  expect((await session.save("edge", "x".repeat(MAX_EDIT_BYTES))).body.readOnly).toBeNull();
  expect((await session.save("past", "x".repeat(MAX_EDIT_BYTES + 1))).status).toBe(413);
  await sandbox.run("mkfifo", [join(repo.root, "pipe")]);
  expect((await session.get("file", { path: "pipe" })).status).toBe(422);
  expect((await session.get("diff", { path: "pipe" })).status).toBe(404);
});

test("no path leads out of the repo or into .git", async () => {
  const { sandbox, repo, session } = await startRepo();
  // Its name begins with the repo's own.
  const secret = sandbox.write(`${repo.root}-secrets/key.png`, "secret");
  const links = {
    "file.png": secret,
    folder: "../app-secrets",
    dangling: "../app-secrets/new",
    git: ".git",
    loop: "loop",
    inside: "a.txt",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.root, name));
  const before = await repo.git("rev-parse", "HEAD");

  for (const path of [
    "../app-secrets/key.png",
    secret,
    "folder/key.png",
    "folder/sub/new.png",
    ".git/x.png",
    ".GIT/x.png",
    "git/hooks/x.png",
    "sub/.git/x.png",
  ]) {
    const replies = await Promise.all([
      ...["file", "folder", "image", "diff"].map((route) => session.get(route, { path })),
      session.get("diff", { path: "a.txt", from: path, before }),
      session.save(path, "written"),
    ]);
    expect(
      replies.map(({ body }) => body.error?.code),
      path,
    ).toEqual(Array(6).fill("path_refused"));
  }
  for (const path of ["file.png", "dangling", "loop", ".git/config"]) {
    expect((await session.get("file", { path })).status, path).toBe(403);
    expect((await session.save(path, "written")).status, path).toBe(403);
  }
  expect((await session.get("image", { path: "file.png" })).status).toBe(403);
  expect((await session.patch({ path: "file.png" })).hunks[0]?.lines[0]).toBe(`+${secret}`);
  expect((await session.patch({ path: "folder" })).hunks[0]?.lines[0]).toBe("+../app-secrets");
  expect((await session.get("file", { path: "inside" })).body.content).toBe("one\n");
  expect((await session.get("file", { path: "a\0b" })).status).toBe(400);
  expect((await session.get("file", { path: "x".repeat(300) })).status).toBe(404);
  expect((await session.get("diff", { path: "a.txt", before: "--output=x" })).status).toBe(400);
  expect(readdirSync(`${repo.root}-secrets`)).toEqual(["key.png"]);
});

test("a session in a subfolder of a repo behind a symlink gets the whole repo", async () => {
  const { sandbox, phone, repo } = await startRepo({ "web/a.txt": "one\n", ".gitignore": "dist\n" });
  symlinkSync(repo.root, join(sandbox.home, "shortcut"));
  repo.write({ "dist/out.js": "" });
  const session = await sessionIn(phone, join(sandbox.home, "shortcut", "web"));
  expect((await session.save("server/new.txt", "two\n")).status).toBe(200);
  expect(await session.statuses()).toEqual({ "server/new.txt": "untracked" });
  expect((await session.get("folder")).body.entries).toEqual([
    { name: "dist", folder: true, ignored: true },
    { name: "server", folder: true, ignored: false },
    { name: "web", folder: true, ignored: false },
    { name: ".gitignore", folder: false, ignored: false },
  ]);
});

test("looking at a repo runs no program that its config names, and reads no other folder", async () => {
  const files = {
    "a.txt": "one\n",
    "a.svg": "<svg/>",
    "a.html": "<p>",
    ".gitattributes": "* filter=x diff=x\n",
  };
  const { sandbox, repo, session } = await startRepo(files);
  const inner = await createRepo(sandbox, files, sandbox.folder("app/inner"));
  const before = await repo.commit("Add a submodule");
  await Promise.all([startGitHub(sandbox), repo.addOrigin()]);
  const ran = join(sandbox.home, "ran");
  const program = sandbox.write(join(sandbox.home, "program"), `#!/bin/sh\ntouch ${ran}\n`, 0o755);
  for (const key of [
    "core.fsmonitor",
    "filter.x.clean",
    "filter.x.process",
    "diff.x.textconv",
    "diff.x.command",
    "diff.external",
    "core.pager",
  ]) {
    for (const one of [repo, inner]) await one.git("config", key, program);
  }
  for (const one of [repo, inner]) one.write({ "a.txt": "two\n", new: "new\n" });
  await repo.git(
    "config",
    "core.worktree",
    join(sandbox.write(join(sandbox.home, "other/a.txt"), "secret\n"), ".."),
  );

  expect(await session.statuses()).toEqual({ "a.txt": "modified", new: "untracked" });
  expect((await session.patch({ path: "a.txt", before })).hunks[0]?.lines).toEqual(["-one", "+two"]);
  await session.patch({ path: "new" });
  await session.patch({ path: "inner", before });
  for (const route of ["review", "names", "folder", "pr"])
    expect((await session.get(route)).status).toBe(200);
  expect((await session.get("pr")).body.problem).toBeNull();
  expect(existsSync(ran)).toBe(false);
  // Plain git does run it.
  await repo.git("status").catch(() => {});
  expect(existsSync(ran)).toBe(true);

  for (const path of ["a.svg", "a.html"]) {
    expect((await session.get("image", { path })).status).toBe(422);
    const { headers } = await session.get("diff", { path });
    expect([headers.get("content-type"), headers.get("x-content-type-options")]).toEqual([
      "text/plain; charset=utf-8",
      "nosniff",
    ]);
  }
});

test("a device below the full role gets nothing of the repo", async () => {
  const { server, session } = await startRepo();
  const approver = await server.pair("approve");
  for (const key of Object.keys(REPO_ROUTES).filter((one) => one !== "POST /api/repos/refresh")) {
    const [method = "", path = ""] = key.split(" ");
    expect((await approver.request(method, path.replace(":id", session.id))).status, key).toBe(403);
  }
});
