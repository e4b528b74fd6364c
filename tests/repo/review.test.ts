import { once } from "node:events";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fileLink, githubPage } from "../../shared/repo/github.ts";
import { factsOf } from "../../shared/repo/patch-facts.ts";
import { createRepo, numbered, startRepo } from "./fixture.ts";
import { startGitHub } from "./github.ts";

test("the base is the PR's, the remote's default, then main, and only the branch's own work is shown", async () => {
  const { sandbox, repo, session } = await startRepo();
  const review = async (query = {}) => (await session.get("review", query)).body;
  for (const name of ["develop", "release"]) await repo.git("branch", name);
  await repo.git("update-ref", "refs/heads/--output=x", "HEAD");
  await repo.commit("On main since", { theirs: "1\n" });
  await repo.git("switch", "--quiet", "--create", "topic", "HEAD~");
  await repo.commit("Mine", { mine: "1\n2\n" });
  const own = {
    commits: [{ subject: "Mine" }],
    files: [{ path: "mine", status: "added", added: 2, removed: 0 }],
  };
  expect(await review()).toMatchObject({ base: "main", github: null, ...own });
  expect(await review({ base: "--output=x" })).toMatchObject({ base: "--output=x", ...own });
  expect(existsSync(join(repo.root, "x"))).toBe(false);
  expect((await review({ base: "--all" })).error.code).toBe("bad_branch");

  const github = await startGitHub(sandbox);
  await repo.addOrigin("https://user:s3cret@github.com/acme/app.git");
  await repo.git("push", "--quiet", "origin", "develop", "release");
  await repo.git("remote", "set-head", "origin", "develop");
  expect(await review()).toMatchObject({ base: "origin/develop", github: "https://github.com/acme/app" });
  github.open({ headRefName: "topic", baseRefName: "release" });
  await session.get("pr");
  expect((await review()).base).toBe("origin/release");
});

test("renames, modes, binaries, symlinks and submodules are each told for what they are", async () => {
  const text = numbered(20, (at) => `line ${at}`);
  const { sandbox, repo, session } = await startRepo({ old: text, run: "x\n", data: "\0a" });
  const inner = await createRepo(sandbox, { f: "1" }, sandbox.folder("app/inner"));
  const first = await inner.git("rev-parse", "--short=10", "HEAD");
  await repo.commit("Add a submodule");
  await repo.git("switch", "--quiet", "--create", "topic");
  const second = (await inner.commit("Move", { f: "2" })).slice(0, 10);
  await repo.git("mv", "old", "new");
  chmodSync(join(repo.root, "run"), 0o755);
  symlinkSync("run", join(repo.root, "link"));
  await repo.commit("All kinds", { new: text.replace("line 9", "nine"), data: "\0b", empty: "" });

  const { files, range } = (await session.get("review")).body;
  const told = {};
  for (const { path, from, added } of files) {
    const patch = await session.patch({ path, ...(from && { from }), ...range });
    told[path] = [added, ...[from, patch.binary && "binary"].filter(Boolean), ...factsOf(patch)];
  }
  expect(told).toEqual({
    data: [0, "binary"],
    empty: [0, "An empty file."],
    inner: [1, `Submodule moved from ${first} to ${second}.`],
    link: [1, "A symlink. Its line is where it points."],
    new: [1, "old"],
    run: [0, "Changed from a plain file (100644) to an executable file (100755)."],
  });
});

test("a push sets the upstream, goes to the branch's own name, and is never forced", async () => {
  const { repo, session } = await startRepo();
  expect((await session.post("push")).body.error.code).toBe("no_remote");
  const origin = await repo.addOrigin();
  await repo.git("switch", "--quiet", "--create", "topic", "--track", "origin/main");
  const pushed = await repo.commit("Mine", { mine: "1" });
  expect((await session.post("push")).body.result).toEqual({ to: "origin/topic" });
  expect((await session.get("changes")).body.upstream).toEqual({ name: "origin/topic", ahead: 0, behind: 0 });
  expect(await origin("log", "--format=%s", "main")).toBe("Begin");

  await repo.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
  await repo.git("commit", "--amend", "--message", "Rewritten");
  expect((await session.post("push")).body.output).toContain("rejected");
  expect(await origin("rev-parse", "topic")).toBe(pushed);
});

test("a remote that asks for a password gives an error, with no token in it or in the log", async () => {
  const { sandbox, server, repo, session } = await startRepo();
  const remote = createServer((_, response) =>
    response.writeHead(401, { "www-authenticate": "Basic" }).end(),
  );
  await once(remote.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void remote.close());
  const { port } = remote.address() as { port: number };
  await repo.git("config", "protocol.http.allow", "always");
  await repo.git(
    "config",
    "core.askPass",
    sandbox.write(join(sandbox.home, "ask"), "#!/bin/sh\nsleep 600\n", 0o755),
  );
  await repo.git("remote", "add", "origin", `http://s3cret@127.0.0.1:${port}/app.git`);
  const { status, body } = await session.post("push");
  expect([status, body.output]).toEqual([422, expect.stringContaining("terminal prompts disabled")]);
  expect(JSON.stringify(body) + server.output()).not.toContain("s3cret");
  expect((await sandbox.run("grep", ["-rl", "s3cret", sandbox.dataDir])).stdout).toBe("");
});

test.each([
  "https://github.com/o/r.js",
  "https://user:to@ken@GitHub.com/o/r.js.git/",
  "git@github.com:o/r.js.git",
  "ssh://git@ssh.github.com:443/o/r.js.git",
  "git@github.com-work:o/r.js",
])("%s links to GitHub", (url) => {
  expect(fileLink(githubPage(url) as string, "abc", "a b/한#?.ts")).toBe(
    "https://github.com/o/r.js/blob/abc/a%20b/%ED%95%9C%23%3F.ts",
  );
});

test.each([
  "https://gitlab.com/o/r",
  "https://github.com.example/o/r",
  "https://github.com@example.com/o/r",
  "/srv/github.com/o/r",
])("%s does not", (url) => expect(githubPage(url)).toBeNull());
