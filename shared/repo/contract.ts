import { z } from "zod";
import { Done, OwnedId } from "../platform/contract.ts";
import type { RouteTable } from "../platform/definitions.ts";
import { NewSession, ON_MACHINE } from "../sessions/contract.ts";
import { MAX_PATH_CHARACTERS } from "../sessions/limits.ts";
import {
  MAX_BRANCH_CHARACTERS,
  MAX_COMMIT_MESSAGE_CHARACTERS,
  MAX_DIFF_BYTES,
  MAX_EDIT_BYTES,
  MAX_LISTED_FILES,
  MAX_PR_BODY_CHARACTERS,
  MAX_PR_TITLE_CHARACTERS,
} from "./limits.ts";
import { Changes, FileText, FolderEntry, PrLookup, RepoSummary, Review, WorktreeOffer } from "./model.ts";

export const REPO_STATE = { repos: z.array(RepoSummary), worktreeOffers: z.array(WorktreeOffer) };

const Text = z.string().refine((text) => !text.includes("\0"), "must not hold a NUL character");
const Path = Text.min(1).max(MAX_PATH_CHARACTERS);
const Branch = Text.trim().min(1).max(MAX_BRANCH_CHARACTERS);
const CommitId = z.string().regex(/^[0-9a-f]{40,64}$/, "must be a full commit id");
const Flag = z.stringbool().optional();

const Shown = z.object({ path: Path, version: z.string() });
export type Shown = z.infer<typeof Shown>;

/** Work that can outlast a request. The same `job` sent again waits for it, and never repeats it. */
const Job = z.object({ job: z.string().min(1).max(64).optional() });
const outcome = <Result extends z.ZodType>(result: Result) =>
  z.union([z.object({ running: z.literal(true) }), z.object({ running: z.literal(false), result })]);

const DiffQuery = z.object({
  path: Path,
  from: Path.optional(),
  /** Without it, the file is compared with nothing. */
  before: CommitId.optional(),
  /** Without it, the working tree. */
  after: CommitId.optional(),
  bytes: z.coerce.number<number>().int().min(1).max(MAX_DIFF_BYTES).default(MAX_DIFF_BYTES),
});
export type DiffQuery = z.infer<typeof DiffQuery>;

const NewPr = z.object({
  title: Text.trim().min(1).max(MAX_PR_TITLE_CHARACTERS),
  body: Text.max(MAX_PR_BODY_CHARACTERS).default(""),
  base: Branch.optional(),
  draft: z.boolean().default(false),
});
export type NewPr = z.infer<typeof NewPr>;

const NewWorktree = NewSession.extend({ branch: Branch });
export type NewWorktree = z.infer<typeof NewWorktree>;

const FileSave = z.object({ content: z.string(), version: z.string().nullish() });
export type FileSave = z.infer<typeof FileSave>;

// JSON's escapes make text longer.
const save = { maxBodyBytes: 3 * MAX_EDIT_BYTES, body: FileSave, reply: FileText };

/** A file by its working tree's `root`, as `changes` gives it. */
const InTree = z.object({ root: Path, path: Path });

export const REPO_ROUTES = {
  /** A page that shows the summaries calls this now and then. Nothing else keeps them current. */
  "POST /api/repos/refresh": { access: "view", reach: "all", audit: false, reply: Done },
  /** `recent` takes an answer from the last two seconds, if there is one. */
  "GET /api/sessions/:id/changes": { access: "full", query: z.object({ recent: Flag }), reply: Changes },
  /** One file's patch as plain text. A reply of exactly `bytes` bytes was cut. */
  "GET /api/sessions/:id/diff": { access: "full", query: DiffQuery },
  "GET /api/sessions/:id/image": {
    access: "full",
    // `version` only keeps a browser from showing the image that it had before.
    query: z.object({ path: Path, commit: CommitId.optional(), version: z.string().optional() }),
  },
  /** A 409 has the current `files` that differ beside `error`; a 422 has git's `output`. */
  "POST /api/sessions/:id/commit": {
    access: "full",
    maxBodyBytes: 1024 * 1024,
    body: Job.extend({
      message: Text.trim().min(1).max(MAX_COMMIT_MESSAGE_CHARACTERS),
      files: z.array(Shown).min(1).max(MAX_LISTED_FILES),
    }),
    reply: outcome(z.object({ commit: z.string() })),
  },
  "POST /api/sessions/:id/push": { access: "full", body: Job, reply: outcome(z.object({ to: z.string() })) },
  "POST /api/sessions/:id/discard": {
    access: "full",
    body: Job.extend(Shown.shape),
    reply: outcome(z.object({ undo: z.string() })),
  },
  "POST /api/sessions/:id/undo-discard": {
    access: "full",
    body: Job.extend({ undo: z.string().regex(/^\w{1,64}$/) }),
    reply: outcome(Done),
  },
  "GET /api/sessions/:id/review": {
    access: "full",
    query: z.object({ base: Branch.optional() }),
    reply: Review,
  },
  "GET /api/sessions/:id/pr": { access: "full", query: z.object({ recent: Flag }), reply: PrLookup },
  /** Pushes the branch first. */
  "POST /api/sessions/:id/pr": { access: "full", body: Job.extend(NewPr.shape), reply: outcome(PrLookup) },
  "GET /api/sessions/:id/folder": {
    access: "full",
    query: z.object({ path: Path.default(".") }),
    reply: z.object({ entries: z.array(FolderEntry), cut: z.boolean() }),
  },
  /** Every path that git does not ignore, each followed by a NUL. */
  "GET /api/sessions/:id/names": { access: "full" },
  "GET /api/sessions/:id/file": { access: "full", query: z.object({ path: Path }), reply: FileText },
  /** With no `version`, makes a new file. A 409 has the `current` file, or null, beside `error`. */
  "PUT /api/sessions/:id/file": { access: "full", query: z.object({ path: Path }), ...save },
  /** Needs no session. `file` is null while its version is `unless`. */
  "GET /api/file": {
    access: "full",
    query: InTree.extend({ unless: z.string().max(64).optional() }),
    reply: z.object({ file: FileText.nullable() }),
  },
  "PUT /api/file": { access: "full", query: InTree, ...save },
  "POST /api/worktrees": {
    access: "full",
    body: Job.extend(NewWorktree.shape).extend(ON_MACHINE),
    reply: outcome(z.object({ sessionId: OwnedId })),
  },
  /** `undo` is for `POST /api/undo/:id`, and null if the folder was gone already. */
  "POST /api/worktrees/:id/remove": {
    access: "full",
    body: Job,
    reply: outcome(Done.extend({ undo: OwnedId.nullable() })),
  },
  "POST /api/worktrees/:id/keep": { access: "full", reply: Done },
} as const satisfies RouteTable;
