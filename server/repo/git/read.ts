import { AppError } from "../../../shared/errors.ts";
import { oneLine } from "../../../shared/platform/visible-text.ts";
import { MAX_LISTING_BYTES, READ_TIMEOUT_MS } from "../../../shared/repo/limits.ts";
import { isGone } from "../../platform/project-files.ts";
import { type Finished, spawnGit } from "./spawn.ts";

export interface ReadOptions {
  input?: string;
  maxBytes?: number;
  timeoutMs?: number;
  /** Exit 1 is an answer, such as "they differ" or "no match". */
  mayBeOne?: boolean;
}

const MAX_REREADS = 3;

/** How git ends when a file shrinks or goes as it is read, as one does while the agent rewrites it. */
const metRewrite = ({ signal, output }: Finished): boolean =>
  signal === "SIGBUS" || /short read|No such file or directory/.test(output);

/** Runs a git command that only reads. Throws, with git's words, if it fails. */
export async function readGit(
  cwd: string,
  env: NodeJS.ProcessEnv,
  args: string[],
  options: ReadOptions,
  rereads = 0,
): Promise<Finished> {
  const { input, maxBytes = MAX_LISTING_BYTES, timeoutMs = READ_TIMEOUT_MS, mayBeOne } = options;
  const result = await spawnGit(args, { cwd, env, input, maxBytes, timeoutMs });
  if (result.cut || result.code === 0 || (mayBeOne && result.code === 1)) return result;
  if (await isGone(cwd)) throw new AppError("folder_gone");
  if (metRewrite(result) && rereads < MAX_REREADS) return readGit(cwd, env, args, options, rereads + 1);
  throw new AppError("git_failed", `git could not read the repository: ${oneLine(result.output, 500)}`);
}
