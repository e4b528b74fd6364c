// Deleting `_bus` removes its loop. That may have been a `git clean`, so it can be undone.
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { ProjectFiles } from "../platform/project-files.ts";
import type { Core } from "../transport/core.ts";
import { BATON_FILE, BUS, busPath } from "./bus.ts";
import { copiesIn } from "./bus-copy.ts";
import type { LoopParts } from "./parts.ts";

const KIND = "loop";

export async function keepRemovedLoop({ id, core, files, copy, keeper, notifier }: LoopParts): Promise<void> {
  const { repo } = files;
  const { ticket, state } = keeper.known;
  await copy.complete();
  const title = `Removed the loop of ${basename(repo)}, whose ${BUS} was deleted`;
  const change = { title, root: copiesIn(core.home), paths: [id], deletes: true };
  await core.undo.keep({ ...change, kind: KIND, details: { repo } }, () => {});
  if (!ticket || state === "done") return;
  notifier.notify({
    topic: "always",
    title: `${basename(repo)}: the loop was removed`,
    body: `Its ${BUS} folder is gone, with ${ticket} unfinished. Undo brings it back.`,
    discreet: "A loop was removed.",
    path: "/settings/undo",
  });
}

export function defineLoopUndo({ undo }: Core, takeOn: (repo: string) => unknown): void {
  undo.define(KIND, {
    async before(note) {
      const repo = String(note.repo);
      const project = new ProjectFiles(repo);
      if (!(await project.exists(repo)))
        throw new AppError("loop_needs_git", `There is no folder ${repo}. Bring that back first.`);
      if (await project.exists(busPath(repo, BATON_FILE)))
        throw new AppError("wrong_moment", `${repo} has a loop again. Move its ${BUS} away first.`);
    },
    async after(note) {
      const [repo, copy] = [String(note.repo), join(note.root, ...note.paths)];
      await new ProjectFiles(repo).cp(copy, busPath(repo, ""), { recursive: true, force: false });
      await rm(copy, { recursive: true });
      takeOn(repo);
    },
  });
}
