import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { CHANGES_POLL_MS } from "../../shared/repo/limits.ts";
import { createRepo, sessionIn } from "../repo/fixture.ts";
import { checkRun, startGitHub } from "../repo/github.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { sleep } from "../support/wait.ts";
import { type Figure, medians, timed } from "./figure.ts";

async function inSandbox<T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandbox = await createSandbox();
  return work(sandbox).finally(() => sandbox.dispose());
}

async function changesOfLargeRepo(sandbox: Sandbox): Promise<Figure> {
  const paths = Array.from(
    { length: 50_000 },
    (_, at) => `package-${at % 50}/folder-${at % 2000}/file-${at}.ts`,
  );
  const repo = await createRepo(sandbox, Object.fromEntries(paths.map((path) => [path, "export {};\n"])));
  repo.write(
    Object.fromEntries(paths.slice(0, 20).map((path, at) => [at % 2 ? path : `${path}.new`, "changed\n"])),
  );
  const session = await sessionIn(await (await startServer(sandbox)).pair(), repo.root);
  const git = which.sync("git");
  const [value, bare] = await medians(
    41,
    () =>
      timed(async () => {
        if ((await session.files()).length !== 20) throw new Error("The changes are wrong.");
      }),
    () => timed(() => spawnSync(git, ["status"], { cwd: repo.root, env: sandbox.env })),
  );
  const against = { name: "git status", value: bare };
  return { measure: "Changes in a repo of 50,000 files", value, unit: "ms", against, target: { times: 1.3 } };
}

/** Every session has its badge and panel open, and asks as a page does, three times over. */
async function runsFor(sandbox: Sandbox, count: number): Promise<number> {
  const repo = await createRepo(sandbox, { "a.txt": "one\n" });
  await repo.addOrigin();
  await repo.git("switch", "--create", "topic");
  const github = await startGitHub(sandbox);
  github.open({ headRefName: "topic" });
  github.checks = [checkRun("test", "IN_PROGRESS", null)];
  const log = sandbox.write(join(sandbox.root, "runs"), "");
  const counting = join(sandbox.root, "counting");
  for (const [name, real] of [
    ["git", which.sync("git")],
    ["gh", join(sandbox.bin, "gh")],
  ]) {
    sandbox.write(join(counting, name), `#!/bin/sh\necho ${name} >> ${log}\nexec "${real}" "$@"\n`, 0o755);
  }
  sandbox.env.PATH = `${counting}:${sandbox.env.PATH}`;
  const phone = await (await startServer(sandbox)).pair();
  const sessions = await Promise.all(Array.from({ length: count }, () => sessionIn(phone, repo.root)));
  for (let round = 0; round < 3; round++) {
    const ask = async ({ get }) => {
      await phone.post("/api/repos/refresh");
      const [changes, lookup] = await Promise.all([
        get("changes", { recent: true }),
        get("pr", { recent: true }),
      ]);
      if (!changes.body.files || !lookup.body.pr) throw new Error("A session got no answer.");
    };
    await Promise.all(sessions.map(ask));
    await sleep(CHANGES_POLL_MS + 100);
  }
  return readFileSync(log, "utf8").trim().split("\n").length;
}

export default async function* (): AsyncIterable<Figure> {
  yield await inSandbox(changesOfLargeRepo);
  yield {
    measure: "git and gh runs for 8 sessions in one repo",
    value: await inSandbox((sandbox) => runsFor(sandbox, 8)),
    unit: "runs",
    against: { name: "one session", value: await inSandbox((sandbox) => runsFor(sandbox, 1)) },
    target: { times: 1 },
  };
}
