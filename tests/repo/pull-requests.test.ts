import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { testSandbox } from "../support/deck.ts";
import { startServer } from "../support/server.ts";
import { createRepo, sessionIn, startRepo } from "./fixture.ts";
import { checkRun, startGitHub, statusContext } from "./github.ts";

test("a pull request is made as typed, and shows the latest run of checks of both shapes", async () => {
  const { sandbox, repo, session } = await startRepo();
  const github = await startGitHub(sandbox);
  const origin = await repo.addOrigin();
  // gh would take this name for a pull request's number.
  await repo.git("switch", "--quiet", "--create", "123");
  const head = await repo.commit("Mine", { mine: "1" });
  expect((await session.get("pr")).body).toEqual({ pr: null, problem: null });

  github.checks = [
    checkRun("flaky", "COMPLETED", "SUCCESS", "2026-01-02T00:00:00Z"),
    checkRun("flaky", "COMPLETED", "FAILURE"),
    checkRun("again", "QUEUED", null, null),
    checkRun("again", "COMPLETED", "FAILURE"),
    checkRun("slow", "COMPLETED", "TIMED_OUT"),
    checkRun("docs", "COMPLETED", "SKIPPED"),
    statusContext("legacy", "ERROR", "javascript:alert(1)"),
    statusContext("awaited", "EXPECTED"),
  ];
  const typed = { title: "--web $(id) 한글", body: "- one\n`two`", draft: true };
  const { pr } = (await session.post("pr", { ...typed, base: "release" })).body.result;
  expect(github.pulls).toMatchObject([{ ...typed, baseRefName: "release", headRefName: "123" }]);
  expect(await origin("rev-parse", "refs/heads/123")).toBe(head);
  expect(pr).toMatchObject({ number: 41, state: "draft", base: "release", review: null });
  expect(pr.checks.map(({ name, state }) => `${state} ${name}`)).toEqual([
    "failed CI / slow",
    "failed legacy",
    "pending awaited",
    "pending CI / again",
    "passed CI / flaky",
    "skipped CI / docs",
  ]);
  expect(pr.checks[1].url).toBeNull();
  expect((await session.post("pr", { ...typed, base: "release" })).body.error.message).toContain(
    "already exists",
  );

  Object.assign(github.pulls[0] ?? {}, { isDraft: false, reviewDecision: "CHANGES_REQUESTED" });
  expect((await session.get("pr")).body.pr).toMatchObject({ state: "open", review: "changes-requested" });
  github.down = true;
  expect((await session.get("pr")).body).toMatchObject({ pr: { number: 41 }, problem: { kind: "failed" } });
});

test("another host, a logged-out gh and a detached HEAD are each named, and nothing is pushed", async () => {
  const { sandbox, repo, session } = await startRepo();
  const github = await startGitHub(sandbox, { loggedIn: false });
  const problem = async () => (await session.get("pr")).body.problem;
  await repo.git("remote", "add", "origin", "git@git.example:acme/app.git");
  expect((await problem()).kind).toBe("not-github");

  await repo.git("remote", "remove", "origin");
  const origin = await repo.addOrigin();
  await repo.git("switch", "--quiet", "--create", "topic");
  expect(await problem()).toEqual({ kind: "logged-out", message: expect.stringContaining("gh auth login") });
  expect((await session.post("pr", { title: "Go" })).status).toBe(502);
  expect(await origin("branch", "--format=%(refname:short)")).toBe("main");
  github.logIn();
  expect(await problem()).toBeNull();
  await repo.git("switch", "--quiet", "--detach");
  expect((await problem()).kind).toBe("no-branch");
});

// The server looks in Homebrew's folders whatever the PATH is, so a gh there cannot be hidden.
const cannotHide = ["/opt/homebrew/bin/gh", "/usr/local/bin/gh"].some((path) => existsSync(path));

test.skipIf(cannotHide)("a missing gh is named, with its fix", async () => {
  const sandbox = await testSandbox();
  await (await createRepo(sandbox, { f: "1" })).addOrigin();
  for (const name of ["git", "ps", "curl", "cat", "env"])
    symlinkSync(which.sync(name), join(sandbox.bin, name));
  sandbox.env.PATH = sandbox.bin;
  const session = await sessionIn(await (await startServer(sandbox)).pair(), sandbox.project);
  expect((await session.get("pr")).body.problem).toEqual({
    kind: "gh-missing",
    message: expect.stringContaining("install gh"),
  });
});
