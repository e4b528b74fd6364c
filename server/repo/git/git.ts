import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { MAX_LISTING_BYTES, READ_TIMEOUT_MS, WRITE_TIMEOUT_MS } from "../../../shared/repo/limits.ts";
import { isGone } from "../../platform/project-files.ts";
import { type GitConfig, harmlessEnvironment, parseConfig, setting } from "./config.ts";
import type { Place } from "./place.ts";
import { type Finished, spawnGit } from "./spawn.ts";

interface ReadOptions {
  input?: string;
  maxBytes?: number;
  /** Exit 1 is an answer, such as "they differ" or "no match". */
  mayBeOne?: boolean;
}

const MAX_REREADS = 3;

/** How git ends when a file shrinks or goes as it is read, as one does while the agent rewrites it. */
const metRewrite = ({ signal, output }: Finished): boolean =>
  signal === "SIGBUS" || /short read|No such file or directory/.test(output);

async function read(
  cwd: string,
  env: NodeJS.ProcessEnv,
  args: string[],
  options: ReadOptions,
  rereads = 0,
): Promise<Finished> {
  const { input, maxBytes = MAX_LISTING_BYTES, mayBeOne } = options;
  const result = await spawnGit(args, { cwd, env, input, maxBytes, timeoutMs: READ_TIMEOUT_MS });
  if (result.cut || result.code === 0 || (mayBeOne && result.code === 1)) return result;
  if (await isGone(cwd)) throw new AppError("folder_gone");
  if (metRewrite(result) && rereads < MAX_REREADS) return read(cwd, env, args, options, rereads + 1);
  throw new AppError("git_failed", `git could not read the repository: ${oneLine(result.output, 500)}`);
}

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
    const listing = await read(place.root, {}, ["config", "--list", "--show-scope", "-z"], {});
    // What was not read could not be made harmless.
    if (listing.cut) throw new AppError("git_failed", "This repository's git config is over 1 MB. Trim it.");
    return new Git(place, parseConfig(records(listing)));
  }

  /** With `core.worktree`, a repository could have git read and write any other folder. */
  get #pinned(): NodeJS.ProcessEnv {
    return setting(this.config, "core.worktree") ? { GIT_WORK_TREE: this.place.root } : {};
  }

  /** Takes no lock, reaches no network and runs no program that the repository names. */
  read(args: string[], options: ReadOptions = {}): Promise<Finished> {
    return read(this.place.root, { ...harmlessEnvironment(this.config), ...this.#pinned }, args, options);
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
