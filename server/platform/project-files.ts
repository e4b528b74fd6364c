import type { CopySyncOptions, RmOptions, WriteFileOptions } from "node:fs";
import { FILE_CALL_MS, FILE_TREE_CALL_MS } from "../../shared/platform/limits.ts";
import { callOnThread } from "./file-threads.ts";
import { errorCode } from "./files.ts";
import { newId } from "./ids.ts";

export type FileKind = "file" | "folder" | "link" | "other";

export interface FileFacts {
  kind: FileKind;
  size: number;
  mode: number;
  ino: number;
  mtimeMs: number;
  ctimeMs: number;
}

export interface FolderEntry {
  name: string;
  kind: FileKind;
}

export function isBlocked(error: unknown): error is Error {
  return errorCode(error) === "folder_blocked";
}

/** For `catch`, where any failure but a blocked folder means "there is none". */
export function unlessBlocked(error: unknown): undefined {
  if (isBlocked(error)) throw error;
  return undefined;
}

function ifMissing(error: unknown): undefined {
  if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
  throw error;
}

/** True only if the folder was seen to be missing: one that does not respond may still be there. */
export function isGone(folder: string): Promise<boolean> {
  return new ProjectFiles(folder).stat(folder).then(
    (facts) => facts?.kind !== "folder",
    () => false,
  );
}

/**
 * The server's only way to the files of a user's project. Calls fail as those of `node:fs` do, or
 * with `folder_blocked` past their deadline. One that blocks holds up no other project.
 */
export class ProjectFiles {
  readonly #project: string;

  /** `project` names whose calls these are. Paths are absolute, and may lie outside it. */
  constructor(project: string) {
    this.#project = project;
  }

  /** Undefined if there is no such file. */
  stat(path: string): Promise<FileFacts | undefined> {
    return this.#call<FileFacts>("stat", path).catch(ifMissing);
  }

  /** As `stat`, for a symlink itself. */
  lstat(path: string): Promise<FileFacts | undefined> {
    return this.#call<FileFacts>("lstat", path).catch(ifMissing);
  }

  /** For each path in the project, a text that changes with every write to it. No file is read. */
  stamps(paths: string[]): Promise<string[]> {
    return this.#call("stamps", this.#project, paths);
  }

  exists(path: string): Promise<boolean> {
    return this.#call("exists", path);
  }

  access(path: string, mode: number): Promise<void> {
    return this.#call("access", path, mode);
  }

  realpath(path: string): Promise<string> {
    return this.#call("realpath", path);
  }

  readlink(path: string): Promise<string> {
    return this.#call("readlink", path);
  }

  readdir(path: string): Promise<FolderEntry[]> {
    return this.#call("readdir", path);
  }

  /** The whole file, or its first `length` bytes. */
  async read(path: string, length?: number): Promise<Buffer<ArrayBuffer>> {
    const { buffer, byteOffset, byteLength } = await (length === undefined
      ? this.#call<Uint8Array<ArrayBuffer>>("readFile", path)
      : this.#call<Uint8Array<ArrayBuffer>>("readStart", path, length));
    return Buffer.from(buffer, byteOffset, byteLength);
  }

  /** A file's text without its BOM, or undefined if there is no such file. */
  readText(path: string): Promise<string | undefined> {
    return this.read(path).then((bytes) => new TextDecoder().decode(bytes), ifMissing);
  }

  write(path: string, content: string | Uint8Array, options?: WriteFileOptions): Promise<void> {
    return this.#call("writeFile", path, content, options);
  }

  /** Writes in one step, so that no reader sees half. It follows a symlink, and keeps the file's mode. */
  async replace(path: string, content: string | Uint8Array): Promise<void> {
    const target = (await this.realpath(path).catch(ifMissing)) ?? path;
    const mode = (await this.stat(target))?.mode;
    const draft = `${target}.${newId().slice(0, 8)}`;
    try {
      await this.write(draft, content, { flag: "wx", mode, flush: true });
      if (mode !== undefined) await this.#call("chmod", draft, mode);
      await this.rename(draft, target);
    } catch (error) {
      await this.rm(draft, { force: true }).catch(() => {});
      throw error;
    }
  }

  rename(from: string, to: string): Promise<void> {
    return this.#call("rename", from, to);
  }

  /** With any folders above it. */
  async mkdir(path: string): Promise<void> {
    await this.#call("mkdir", path, { recursive: true });
  }

  rm(path: string, options?: RmOptions): Promise<void> {
    return callOnThread(this.#project, ["rm", path, options], FILE_TREE_CALL_MS);
  }

  cp(from: string, to: string, options?: Omit<CopySyncOptions, "filter">): Promise<void> {
    return callOnThread(this.#project, ["cp", from, to, options], FILE_TREE_CALL_MS);
  }

  #call<T>(name: string, path: string, ...rest: unknown[]): Promise<T> {
    return callOnThread(this.#project, [name, path, ...rest], FILE_CALL_MS);
  }
}
