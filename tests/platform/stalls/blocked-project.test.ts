import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepo, sessionIn } from "../../repo/fixture.ts";
import { startDeck } from "../../support/deck.ts";
import { blockOnOpen, CAN_BLOCK_FILES } from "../../support/faults.ts";
import { liveState, startOutsideTmux } from "../../support/outside-tmux.ts";

/** More than the threads that Node keeps for files, which would all be used up. */
const BLOCKED_PROJECTS = 5;

test.runIf(CAN_BLOCK_FILES)("a project whose HEAD blocks says so, and the others go on", async () => {
  const { sandbox, phone } = await startDeck();
  const open = async (name: string) => {
    const repo = await createRepo(sandbox, { "a.txt": "one\n" }, sandbox.folder(name));
    return { ...(await sessionIn(phone, repo.root)), head: join(repo.root, ".git", "HEAD") };
  };
  const sound = await open("sound");
  const blocked = [];
  for (let at = 0; at < BLOCKED_PROJECTS; at++) blocked.push(await open(`blocked-${at}`));
  const releases = await Promise.all(blocked.map(({ head }) => blockOnOpen(sandbox, head)));

  const refusals = Promise.all(blocked.map(({ get }) => get("changes")));
  const first = await Promise.race([refusals, sound.get("changes")]);
  expect(first).toMatchObject({ status: 200 });
  for (const { body } of await refusals) expect(body.error.code).toBe("folder_blocked");
  const marked = async () => {
    await phone.post("/api/repos/refresh");
    return (await liveState(phone)).repos.flatMap((repo) => (repo.blocked ? repo.id : [])).sort();
  };
  expect(await marked()).toEqual(blocked.map(({ id }) => id).sort());

  await Promise.all(releases.map((release) => release()));
  await expect.poll(marked).toEqual([]);
  expect((await blocked[0].get("changes")).status).toBe(200);
});

test.runIf(CAN_BLOCK_FILES)(
  "a write to a file that blocks gets its card, after the cards of others",
  async () => {
    const { sandbox, phone } = await startDeck();
    const file_path = sandbox.write(join(sandbox.project, "notes.txt"), "old\n");
    // Listed beforehand, so that only its request has to beat the blocked file's deadline.
    const neighbour = startOutsideTmux(sandbox, { cwd: sandbox.folder("other") });
    await neighbour.send("SessionStart");
    await blockOnOpen(sandbox, file_path);
    await startOutsideTmux(sandbox).ask("Write", { file_path, content: "new\n" });
    await neighbour.ask("Bash", { command: "touch other" });

    const [other, write] = [await phone.item("other"), await phone.item("notes.txt")];
    expect(other.createdAt).toBeLessThan(write.createdAt);
    expect(write).toMatchObject({ path: "direct", detail: { fields: [{ name: "present content" }] } });
  },
);
