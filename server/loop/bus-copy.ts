// Git ignores `_bus`, so a build that runs `git clean -x` deletes it, and git cannot bring it back.
import { constants } from "node:fs";
import { lstat, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ProjectFiles } from "../platform/project-files.ts";
import { BUS } from "./bus.ts";
import type { TrustedFiles } from "./trusted-files.ts";

/** The other folders of `_bus` hold builds, which are not worth copying. */
const COPIED_FOLDERS = ["prompts", "tickets", "set-aside"];
const CLONE = { mode: constants.COPYFILE_FICLONE, preserveTimestamps: true };

export const copiesIn = (home: string): string => join(home, "loops");

/** A copy of one loop's `_bus` in the data folder, as it was when the last run began. */
export class BusCopy {
  readonly #files: TrustedFiles;
  readonly #project: ProjectFiles;
  readonly #bus: string;
  readonly #copy: string;

  constructor(files: TrustedFiles, folder: string) {
    this.#files = files;
    this.#project = new ProjectFiles(files.repo);
    this.#bus = join(files.repo, BUS);
    this.#copy = folder;
  }

  async update(): Promise<void> {
    const present = await this.#list(this.#bus);
    for (const path of await this.#list(this.#copy)) {
      if (!present.has(path)) await rm(join(this.#copy, path));
    }
    const copyIfChanged = async (path: string): Promise<void> => {
      const [from, to] = [join(this.#bus, path), join(this.#copy, path)];
      const [original, copy] = await Promise.all([
        this.#project.lstat(from),
        lstat(to).catch(() => undefined),
      ]);
      const isCurrent = copy && original?.size === copy.size && original.ctimeMs < copy.ctimeMs;
      if (original && !isCurrent) await this.#project.cp(from, to, CLONE);
    };
    await Promise.all([...present].map(copyIfChanged));
  }

  /** Puts deleted files back, except those in `TrustedFiles`, for which a gate asks the person. */
  async restoreMissing(): Promise<void> {
    const present = new Set([...(await this.#list(this.#bus)), ...this.#files.paths()]);
    for (const path of await this.#list(this.#copy)) {
      if (!present.has(path)) await this.#project.cp(join(this.#copy, path), join(this.#bus, path), CLONE);
    }
  }

  /** Adds what the runner has written since the last `update`. For when `_bus` itself has been deleted. */
  async complete(): Promise<void> {
    for (const path of this.#files.paths()) {
      const [file, text] = [join(this.#copy, path), this.#files.read(path)];
      await mkdir(dirname(file), { recursive: true });
      if (text !== null) await writeFile(file, text);
    }
  }

  async #list(root: string, folder = "", found = new Set<string>()): Promise<Set<string>> {
    if (!folder && !(await this.#project.exists(root))) return found;
    const visit = async ({ name, kind }: { name: string; kind: string }): Promise<void> => {
      if (kind === "file") found.add(join(folder, name));
      if (kind === "folder" && (folder || COPIED_FOLDERS.includes(name)))
        await this.#list(root, join(folder, name), found);
    };
    await Promise.all((await this.#project.readdir(join(root, folder))).map(visit));
    return found;
  }
}
