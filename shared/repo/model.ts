import { z } from "zod";
import { Instant, OwnedId } from "../platform/contract.ts";

export const FileStatus = z.enum(["modified", "added", "deleted", "renamed", "untracked", "conflicted"]);
export type FileStatus = z.infer<typeof FileStatus>;

export const ChangedFile = z.object({
  /** From the repository's root. An untracked repository inside it ends in a slash. */
  path: z.string(),
  status: FileStatus,
  /** The path before a rename. */
  from: z.string().optional(),
  submodule: z.boolean(),
  /** Changes whenever the file's diff may have. */
  version: z.string(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const WorkingFile = ChangedFile.extend({ staged: z.boolean(), unstaged: z.boolean() });
export type WorkingFile = z.infer<typeof WorkingFile>;

export const Operation = z.enum(["rebase", "merge", "cherry-pick", "revert"]);
export type Operation = z.infer<typeof Operation>;

export const Changes = z.object({
  /** The working tree's real path. */
  root: z.string(),
  /** Null on a detached HEAD. */
  branch: z.string().nullable(),
  /** Null before the first commit. */
  head: z.string().nullable(),
  upstream: z.object({ name: z.string(), ahead: z.number(), behind: z.number() }).nullable(),
  operation: Operation.nullable(),
  files: z.array(WorkingFile),
  /** New folders with too many files to list, such as a `node_modules/` that is not ignored yet. */
  folded: z.array(z.string()),
  /** There are more files than are listed. */
  cut: z.boolean(),
});
export type Changes = z.infer<typeof Changes>;

export const Commit = z.object({ id: z.string(), subject: z.string(), author: z.string(), at: Instant });
export type Commit = z.infer<typeof Commit>;

export const ReviewFile = ChangedFile.extend({ added: z.number(), removed: z.number() });
export type ReviewFile = z.infer<typeof ReviewFile>;

export const Review = z.object({
  /** Null when no branch could be found to compare with. */
  base: z.string().nullable(),
  branches: z.array(z.string()),
  /** The remote that is pushed to, whose branches are named `remote/branch`. */
  remote: z.string().nullable(),
  /** The merge base and HEAD. Null when there is no base, no commit or no shared history. */
  range: z.object({ before: z.string(), after: z.string() }).nullable(),
  files: z.array(ReviewFile),
  commits: z.array(Commit),
  /** There are more files or commits than are listed. */
  cut: z.boolean(),
  /** The repository's page on GitHub. */
  github: z.string().nullable(),
});
export type Review = z.infer<typeof Review>;

export const CheckState = z.enum(["failed", "pending", "passed", "skipped"]);
export type CheckState = z.infer<typeof CheckState>;

export const Check = z.object({ name: z.string(), state: CheckState, url: z.string().nullable() });
export type Check = z.infer<typeof Check>;

export const PullRequest = z.object({
  number: z.number(),
  title: z.string(),
  url: z.string(),
  state: z.enum(["open", "draft", "merged", "closed"]),
  base: z.string(),
  review: z.enum(["approved", "changes-requested", "required"]).nullable(),
  /** The latest run of each, the worst first. */
  checks: z.array(Check),
});
export type PullRequest = z.infer<typeof PullRequest>;

export const PrLookup = z.object({
  pr: PullRequest.nullable(),
  /** Why GitHub could not be asked. `pr` is then the last that was known. */
  problem: z
    .object({
      kind: z.enum(["no-branch", "not-github", "gh-missing", "logged-out", "failed"]),
      message: z.string(),
    })
    .nullable(),
});
export type PrLookup = z.infer<typeof PrLookup>;

/** A session's row. Every role sees it, so it holds no path and no address. */
export const RepoSummary = z.object({
  /** The session's. */
  id: OwnedId,
  branch: z.string().nullable(),
  pr: PullRequest.pick({ number: true, state: true }).extend({ checks: CheckState.nullable() }).nullable(),
  /** Its folder does not respond, so nothing else is known. */
  blocked: z.boolean().optional(),
});
export type RepoSummary = z.infer<typeof RepoSummary>;

/** A worktree that no session uses any more. */
export const WorktreeOffer = z.object({
  id: OwnedId,
  path: z.string(),
  branch: z.string(),
  /** The last that ran in it. */
  sessionId: OwnedId.nullable(),
  /** Why it cannot be removed, in a sentence. Null when it can. */
  obstacle: z.string().nullable(),
});
export type WorktreeOffer = z.infer<typeof WorktreeOffer>;

export const FileText = z.object({
  /** Without its BOM. */
  content: z.string(),
  version: z.string(),
  /** Why it cannot be saved. */
  readOnly: z.string().nullable(),
});
export type FileText = z.infer<typeof FileText>;

export const FolderEntry = z.object({ name: z.string(), folder: z.boolean(), ignored: z.boolean() });
export type FolderEntry = z.infer<typeof FolderEntry>;
