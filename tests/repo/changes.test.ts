import { chmodSync, existsSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_COMMIT_MESSAGE_CHARACTERS, MAX_LISTED_FILES } from "../../shared/repo/limits.ts";
import { until } from "../support/wait.ts";
import { sessionIn, startRepo } from "./fixture.ts";

const AWKWARD = [
  "a b.txt",
  `it's "so".txt`,
  "한글 파일.txt",
  "new\nline",
  "-rf",
  "-",
  "*",
  ":(top)x",
  "[ab].txt",
  "%41+&#.txt",
];

test("exactly the ticked files are committed, and whatever else was staged stays staged", async () => {
  const { repo, session } = await startRepo({
    edit: "1\n",
    gone: "2\n",
    old: "3\n",
    staged: "4\n",
    left: "5\n",
  });
  repo.write({ edit: "one\n", staged: "four\n", left: "five\n", "dir/new": "6\n", stray: "7\n" });
  rmSync(join(repo.root, "gone"));
  await repo.git("mv", "old", "moved");
  await repo.git("add", "staged");
  expect(await session.statuses()).toEqual({
    edit: "modified",
    gone: "deleted",
    moved: "renamed",
    staged: "modified",
    left: "modified",
    "dir/new": "untracked",
    stray: "untracked",
  });
  expect((await session.commit("-m #1 한글\n\n# kept", "edit", "gone", "moved", "dir/new")).status).toBe(200);
  expect(await repo.git("show", "--format=%B", "--name-status")).toBe(
    "-m #1 한글\n\n# kept\n\n\nA\tdir/new\nM\tedit\nD\tgone\nR100\told\tmoved",
  );
  expect(await repo.git("status", "--short")).toBe(" M left\nM  staged\n?? stray");
});

test("awkward names are names everywhere, whatever the user's git config says", async () => {
  const env = { LANGUAGE: "de", GIT_DIFF_OPTS: "-u0", GIT_EXTERNAL_DIFF: "false", GIT_GLOB_PATHSPECS: "1" };
  const { repo, session } = await startRepo({ "a.txt": "one\n" }, { env });
  const settings = {
    "color.ui": "always",
    "diff.external": "false",
    "diff.noprefix": "true",
    "core.quotePath": "true",
    "status.showUntrackedFiles": "no",
    "diff.suppressBlankEmpty": "true",
  };
  for (const [key, value] of Object.entries(settings)) await repo.git("config", "--global", key, value);
  repo.write({ "a.txt": "not ticked\n" });
  for (const path of AWKWARD) {
    expect((await session.save(path, "\nfirst\n")).status, path).toBe(200);
    expect((await session.patch({ path })).hunks[0]?.lines, path).toEqual(["+", "+first"]);
    const before = (await session.commit("Add", path)).body.result.commit;
    expect(await repo.git("show", "--format=", "--name-only", "-z"), path).toBe(`${path}\0`);
    repo.write({ [path]: "\nsecond\n" });
    const { hunks } = await session.patch({ path, before });
    expect(
      hunks.map(({ lines }) => lines),
      path,
    ).toEqual([[" ", "-first", "+second"]]);
    await session.post("discard", (await session.shown(path))[0]);
    expect((await session.get("file", { path })).body.content, path).toBe("\nfirst\n");
  }
  expect(await session.statuses()).toEqual({ "a.txt": "modified" });
  expect((await session.get("names")).body.split("\0").sort()).toEqual(["", "a.txt", ...AWKWARD].sort());
  expect((await session.get("folder")).body.entries).toHaveLength(AWKWARD.length + 1);
});

test("a file that changed since it was shown stops the commit, and so does a hook", async () => {
  const { repo, session } = await startRepo();
  repo.write({ "a.txt": "two\n", new: "new\n" });
  const files = await session.files();
  repo.write({ "a.txt": "2wo\n" });
  const stale = await session.post("commit", { message: "Go", files });
  expect(stale).toMatchObject({
    status: 409,
    body: { error: { code: "changes_moved" }, files: [{ path: "a.txt" }] },
  });

  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho 'lint: 2 problems'\nexit 1\n" }, 0o755);
  expect(await session.commit("Go", "a.txt", "new")).toMatchObject({
    status: 422,
    body: { output: "lint: 2 problems" },
  });
  expect((await session.commit("x".repeat(MAX_COMMIT_MESSAGE_CHARACTERS + 1), "new")).status).toBe(400);
  expect(await repo.git("status", "--short")).toBe(" M a.txt\n?? new");
  expect(await repo.git("rev-list", "--count", "HEAD")).toBe("1");
});

test("a commit whose hook outlasts a request is waited for, and made once", async () => {
  const { sandbox, repo, session } = await startRepo();
  repo.write({ ".git/hooks/pre-commit": '#!/bin/sh\nuntil [ -e "$HOME/go" ]; do sleep 0.1; done\n' }, 0o755);
  repo.write({ "a.txt": "two\n" });
  const request = { job: "one", message: "Slow", files: await session.files() };
  expect((await session.post("commit", request)).body).toEqual({ running: true });
  sandbox.write(join(sandbox.home, "go"), "");
  const done = await until(async () => (await session.post("commit", request)).body.result);
  expect((await session.post("commit", request)).body.result).toEqual(done);
  expect(await repo.git("log", "--format=%s")).toBe("Slow\nBegin");
});

test("a discard is undone to the same bytes, mode and staging, unless that would lose newer work", async () => {
  const { repo, session } = await startRepo({ edit: "1\n", gone: "2\n", old: "3\n" });
  repo.write({ edit: "staged\n", added: "a\n" });
  await repo.git("add", "edit", "added");
  await repo.git("mv", "old", "moved");
  repo.write({ edit: "on disk\r\n", "dir/new": "n\n" });
  chmodSync(join(repo.root, "edit"), 0o755);
  rmSync(join(repo.root, "gone"));
  symlinkSync("/nowhere", join(repo.root, "link"));
  const state = () =>
    Promise.all([repo.git("status", "--short"), repo.git("diff"), repo.git("diff", "--cached")]);
  const before = await state();
  const undos: object[] = [];
  for (const file of await session.files()) undos.push((await session.post("discard", file)).body.result);
  expect(await session.files()).toEqual([]);
  for (const undo of undos) expect((await session.post("undo-discard", undo)).status).toBe(200);
  expect(await state()).toEqual(before);
  expect((await session.post("undo-discard", undos[0])).body.error.code).toBe("undo_gone");

  const { result } = (await session.post("discard", (await session.shown("edit"))[0])).body;
  repo.write({ edit: "newer\n" });
  expect((await session.post("undo-discard", result)).status).toBe(409);
  expect(repo.read("edit")).toBe("newer\n");
});

test("reading leaves the index alone, so the agent's 200 commits never meet a lock", async () => {
  const { sandbox, repo, session } = await startRepo();
  const index = () => statSync(join(repo.root, ".git/index"), { bigint: true }).mtimeNs;
  const before = await repo.git("rev-parse", "HEAD");
  const read = () =>
    Promise.all([session.files(), session.patch({ path: "a.txt", before }), session.get("review")]);
  // The same text with a new time: `git status` would write that down.
  repo.write({ "a.txt": "one\n" });
  const written = index();
  await read();
  expect(index()).toBe(written);

  const script = 'for n in $(seq 200); do echo $n > a.txt; git commit -qam "$n" || exit 1; done';
  let result: object | undefined;
  sandbox.run("sh", ["-c", script], { cwd: repo.root }).then((ended) => (result = ended));
  while (!result) expect((await read())[2].status).toBe(200);
  expect(result).toMatchObject({ code: 0, stderr: "" });
});

test("a read that git loses to a file being rewritten is made again, a few times at most", async () => {
  const { sandbox, repo, session } = await startRepo();
  const before = await repo.git("rev-parse", "HEAD");
  repo.write({ "a.txt": "two\n" });
  const mishaps = join(sandbox.root, "mishaps");
  // Each diff runs the next line of that file first.
  const git = `#!/bin/sh
[ "$1" = diff-index ] && next=$(head -1 '${mishaps}') && rest=$(tail -n +2 '${mishaps}') &&
  echo "$rest" > '${mishaps}' && eval "$next"
PATH=\${PATH#*:} exec git "$@"`;
  chmodSync(sandbox.write(join(sandbox.bin, "git"), git), 0o755);
  const diffAfter = async (...lines: string[]) => {
    sandbox.write(mishaps, lines.join("\n"));
    return (await session.get("diff", { path: "a.txt", before })).body;
  };
  const short = "echo 'error: short read while indexing a.txt' >&2; exit 128";
  const gone = `echo "fatal: stat 'a.txt': No such file or directory" >&2; exit 128`;
  expect(await diffAfter("kill -BUS $$", short, gone)).toContain("+two");
  expect((await diffAfter(...Array(10).fill(short))).error.message).toContain("short read");
  expect((await diffAfter("echo 'fatal: bad object' >&2; exit 128")).error.message).toContain("bad object");
});

test("no repo, no commit, a detached HEAD and a rebase are each told apart", async () => {
  const { sandbox, phone, repo, session } = await startRepo({});
  const outside = await sessionIn(phone, sandbox.folder("plain"));
  expect((await outside.get("changes")).body.error.code).toBe("no_repo");

  repo.write({ f: "1\n", staged: "s\n" });
  await repo.git("add", "staged");
  expect((await session.get("changes")).body).toMatchObject({ branch: "main", head: null });
  expect((await session.get("review")).body).toMatchObject({ base: null, range: null });
  await session.post("discard", (await session.shown("staged"))[0]);
  expect(existsSync(join(repo.root, "staged"))).toBe(false);
  expect((await session.commit("First", "f")).status).toBe(200);

  const theirs = await repo.commit("Theirs", { f: "2\n" });
  await repo.git("switch", "--quiet", "--detach", "HEAD~");
  expect((await session.get("changes")).body.branch).toBeNull();
  expect((await session.post("push")).body.error.code).toBe("no_branch");
  await repo.commit("Ours", { f: "3\n" });
  await expect(repo.git("rebase", "main")).rejects.toThrow();
  expect((await session.get("changes")).body).toMatchObject({
    operation: "rebase",
    files: [{ path: "f", status: "conflicted" }],
  });
  expect((await session.patch({ path: "f", before: theirs })).hunks[0]?.lines).toContain("+<<<<<<< HEAD");
  expect((await session.commit("Go", "f")).body.error.message).toContain("has conflicts");
});

test("a list past its limit says that it was cut", async () => {
  const { repo, session } = await startRepo({ "many/tracked": "" });
  for (let at = 0; at < MAX_LISTED_FILES; at++) repo.write({ [`many/${at}`]: "" });
  expect((await session.get("changes")).body.cut).toBe(false);
  repo.write({ one: "more" });
  const { files, cut } = (await session.get("changes")).body;
  expect([files.length, cut]).toEqual([MAX_LISTED_FILES, true]);
});

test("30,000 files in a node_modules that is not ignored yet leave room for the agent's own", async () => {
  const { repo, session } = await startRepo({ "a.txt": "1\n", "src/old.ts": "" });
  const empty = join(repo.root, "src", "old.ts");
  for (let pack = 0; pack < 600; pack++) {
    const folder = join(repo.root, "app", "node_modules", `some-package-${pack}`, "lib");
    mkdirSync(folder, { recursive: true });
    for (let at = 0; at < 50; at++) linkSync(empty, join(folder, `${at}.js`));
  }
  repo.write({
    "a.txt": "2\n",
    "app/package.json": "",
    "app/src/main.ts": "",
    "src/새 파일.ts": "",
    "z/last": "",
  });
  const { files, folded, cut } = (await session.get("changes")).body;
  expect([files.map(({ path }) => path).sort(), folded, cut]).toEqual([
    ["a.txt", "app/package.json", "app/src/main.ts", "src/새 파일.ts", "z/last"],
    ["app/node_modules/"],
    false,
  ]);
  expect((await session.commit("Add", "app/src/main.ts")).status).toBe(200);
});

test("what a pre-commit hook formats and stages is committed, and its old text does not stay staged", async () => {
  const { repo, session } = await startRepo({ edit: "1\n", aside: "1\n", stamp: "1\n" });
  const hook = "#!/bin/sh\nfor f in edit new stamp; do echo formatted > $f; git add $f; done\n";
  repo.write({ ".git/hooks/pre-commit": hook }, 0o755);
  repo.write({ edit: "ugly\n", new: "ugly\n", aside: "staged\n" });
  await repo.git("add", "aside");
  repo.write({ aside: "on disk\n" });
  expect((await session.commit("Go", "edit", "new")).status).toBe(200);
  expect(await repo.git("show", "HEAD:edit", "HEAD:new", ":aside")).toBe("formatted\nformatted\nstaged");
  expect(await repo.git("status", "--short")).toBe("MM aside");
});

test("discarding a deletion never replaces the file that has taken its folder's name", async () => {
  const { repo, session } = await startRepo({ "tool/main.sh": "old\n" });
  rmSync(join(repo.root, "tool"), { recursive: true });
  repo.write({ tool: "new\n" });
  const refusal = await session.post("discard", (await session.shown("tool/main.sh"))[0]);
  expect(refusal.body.error.message).toContain("would replace tool");
  expect(repo.read("tool")).toBe("new\n");
});
