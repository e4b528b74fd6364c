import { expect, test } from "vitest";
import { button, checkScreen, sees, startBrowser } from "../support/browser.ts";
import { numbered, startRepo } from "./fixture.ts";

// A limit on file size also sends a signal, which a full disk does not.
const FAIL_WRITES_QUIETLY = "--import=data:text/javascript,process.on('SIGXFSZ',()=>{})";

// Only Linux can change a running process's limit on file size, which is what stands in for the disk.
test.runIf(process.platform === "linux")(
  "with no room for the copy, a discard or a save changes nothing",
  async () => {
    const { sandbox, server, phone, repo, session } = await startRepo(undefined, {
      env: { NODE_OPTIONS: FAIL_WRITES_QUIETLY },
    });
    const limitFiles = (bytes: string) =>
      sandbox.run("prlimit", [`--pid=${server.pid()}`, `--fsize=${bytes}:`]);
    const large = numbered(150_000, (at) => `line ${at}`);
    repo.write({ "a.txt": large, new: large });
    const [tracked, untracked] = await session.files();
    const { version } = (await session.get("file", { path: "a.txt" })).body;

    // Room for the database, and not for the file.
    await limitFiles(String(large.length - 1));
    expect((await session.post("discard", tracked)).status).toBe(507);
    expect((await session.save("a.txt", "short", version)).status).toBe(507);
    expect(repo.read("a.txt") === large).toBe(true);
    expect((await phone.get("/api/undo")).body.entries).toEqual([]);

    // A new file is moved, which takes no room.
    const { result } = (await session.post("discard", untracked)).body;
    expect((await session.post("undo-discard", result)).status).toBe(200);
    expect(repo.read("new") === large).toBe(true);
  },
);

test("the Undo page brings back a discard and a save, and asks before it replaces newer work", async () => {
  const [{ server, repo, session }, browser] = await Promise.all([startRepo(), startBrowser()]);
  repo.write({ "notes.md": "mine\n", "a.txt": "the agent's\n" });
  await session.post("discard", (await session.shown("notes.md"))[0]);
  await session.save("a.txt", "saved\n", (await session.get("file", { path: "a.txt" })).body.version);
  repo.write({ "a.txt": "newer\n" });

  const page = await browser.paired(server);
  await page.goto(`${server.url}/settings`);
  await page.getByRole("link", { name: "Undo" }).tap();
  await button(page, "Undo: Discarded notes.md").tap();
  await sees(page.getByRole("status"), "Undone: Discarded notes.md");
  expect(repo.read("notes.md")).toBe("mine\n");
  await checkScreen(page, "undo-phone");

  await button(page, "Undo: Saved a.txt").tap();
  await button(page, "Replace").waitFor();
  expect(repo.read("a.txt")).toBe("newer\n");
  await button(page, "Replace").tap();
  await sees(page.getByRole("status"), "Undone: Saved a.txt");
  expect(repo.read("a.txt")).toBe("the agent's\n");
  await button(page, "Undo: Undid: Saved a.txt").tap();
  await sees(page.getByRole("status"), "Undone: Undid");
  expect(repo.read("a.txt")).toBe("newer\n");
});
