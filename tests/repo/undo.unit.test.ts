import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ProjectFiles } from "../../server/platform/project-files.ts";
import { Undo } from "../../server/platform/undo.ts";
import { UNDO_KEPT_MS } from "../../shared/repo/undo/limits.ts";

function start() {
  const root = mkdtempSync(join(tmpdir(), "pocketdeck-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [home, file] = [join(root, "data"), join(root, "a")];
  mkdirSync(home);
  writeFileSync(file, "mine");
  const change = { title: "Deleted a", root, paths: ["a"], deletes: true };
  return { root, home, file, change, undo: new Undo(home), read: () => readFileSync(file, "utf8") };
}

test("a change that cannot be kept is never made", async () => {
  const { home, file, change, undo, read } = start();
  writeFileSync(join(home, "discarded"), "in the way");
  await expect(undo.keep(change, () => rmSync(file))).rejects.toThrow();
  expect(read()).toBe("mine");
});

test("a change that is refused puts back what was taken, and leaves nothing to undo", async () => {
  const { change, undo, read } = start();
  await expect(undo.keep(change, () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  expect([read(), await undo.list()]).toEqual(["mine", []]);
});

test("a change that fails half way stays undoable, and says that it did not finish", async () => {
  const { file, change, undo, read } = start();
  const halfWay = () => {
    writeFileSync(file, "ha");
    throw new Error("no");
  };
  await expect(undo.keep({ ...change, deletes: false }, halfWay)).rejects.toThrow("no");
  const [entry] = await undo.list();
  expect(entry.title).toBe("Not finished: Deleted a");
  await undo.undo(entry.id);
  expect(read()).toBe("mine");
});

test("an undo whose last step fails can be tried again, and keeps what it had put back", async () => {
  const { change, undo, read } = start();
  const failures = [new Error("index.lock")];
  undo.define("staged", { after: async () => failures.length && Promise.reject(failures.pop()) });
  const id = await undo.keep({ ...change, kind: "staged" }, () => {});
  await expect(undo.undo(id)).rejects.toThrow("index.lock");
  await undo.undo(id, { overwrite: true });
  expect(read()).toBe("mine");
});

test("a discard that the first release kept is listed and undone", async () => {
  const { root, home, file, undo, read } = start();
  const folder = join(home, "discarded", "old1");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "file"), "discarded");
  const note = { root, paths: ["a"], index: "", stamps: await new ProjectFiles(root).stamps([file]) };
  writeFileSync(join(folder, "note.json"), JSON.stringify(note));
  expect(await undo.list()).toMatchObject([{ id: "old1", root }]);
  await undo.undo("old1");
  expect(read()).toBe("discarded");
});

test("copies are swept once they are too old, and not before", async () => {
  const { home, change, undo } = start();
  const folder = join(home, "discarded", await undo.keep(change, () => {}));
  await undo.sweep();
  expect(existsSync(folder)).toBe(true);
  const expired = new Date(Date.now() - UNDO_KEPT_MS - 1000);
  utimesSync(folder, expired, expired);
  await undo.sweep();
  expect(existsSync(folder)).toBe(false);
});
