import { AppError } from "../../../shared/errors.ts";
import { WRITE_TIMEOUT_MS } from "../../../shared/repo/limits.ts";
import { type GitConfig, harmlessEnvironment, parseConfig, setting } from "./config.ts";
import type { Place } from "./place.ts";
import { type ReadOptions, readGit } from "./read.ts";
import { type Finished, spawnGit } from "./spawn.ts";

/** Not GIT_LITERAL_PATHSPECS, which hooks would inherit. */
export function literal(path: string): string {
  return `:(literal)${path}`;
}

/** The whole records of `-z` output. */
export function records({ stdout }: Finished): string[] {
  return stdout.toString().split("\0").slice(0, -1);
}

/** The user's git in one working tree. Open one for each piece of work: it holds the config as it was then. */
export class Git {
  readonly place: Place;
  readonly config: GitConfig;

  private constructor(place: Place, config: GitConfig) {
    this.place = place;
    this.config = config;
  }

  static async open(place: Place): Promise<Git> {
    const listing = await readGit(place.root, {}, ["config", "--list", "--show-scope", "-z"], {});
    // Settings that were cut off could not be neutralised, so refuse the repository.
    if (listing.cut) throw new AppError("git_failed", "This repository's git config is over 1 MB. Trim it.");
    return new Git(place, parseConfig(records(listing)));
  }

  /** With `core.worktree`, a repository could have git read and write any other folder. */
  get #pinned(): NodeJS.ProcessEnv {
    return setting(this.config, "core.worktree") ? { GIT_WORK_TREE: this.place.root } : {};
  }

  /** Takes no lock, reaches no network and runs no program that the repository names. */
  read(args: string[], options: ReadOptions = {}): Promise<Finished> {
    return readGit(this.place.root, { ...harmlessEnvironment(this.config), ...this.#pinned }, args, options);
  }

  /** One value, or null when git has none. */
  async value(...args: string[]): Promise<string | null> {
    return (await this.read(args, { mayBeOne: true })).stdout.toString().trim() || null;
  }

  /** What a person asked for, with their hooks and filters. A failure says `failure`, and carries git's output. */
  async write(args: string[], failure: string, input?: string): Promise<void> {
    const options = { cwd: this.place.root, env: this.#pinned, input, timeoutMs: WRITE_TIMEOUT_MS };
    const { code, output } = await spawnGit(args, options);
    if (code !== 0) throw new AppError("git_failed", failure, { output });
  }

  /** As `write`, on exactly these paths. */
  writePaths(args: string[], paths: string[], failure: string): Promise<void> {
    const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    return this.write([...args, ...fromInput], failure, paths.map(literal).join("\0"));
  }
}
