import type { ErrorTable } from "../platform/definitions.ts";

export const REPO_ERRORS = {
  no_repo: { status: 409, message: "This folder is not in a git repository. Run `git init` in it." },
  folder_gone: {
    status: 409,
    message: "This folder has been removed. If pocketdeck removed it, Undo under Settings brings it back.",
  },
  git_missing: {
    status: 503,
    message: "git was not found. Install it with `xcode-select --install` or `apt install git`.",
  },
  git_failed: { status: 422, message: "git refused. Read its output, then try again." },
  path_refused: { status: 403, message: "That path leads out of the repository. Give one from its root." },
  no_file: { status: 404, message: "There is no such file. Check the path, from the repository's root." },
  file_unusable: { status: 422, message: "That file cannot be used here. Use the terminal." },
  file_changed: {
    status: 409,
    message: "The file has changed since you opened it. Reload it, or save over the new version.",
  },
  changes_moved: { status: 409, message: "Files have changed since they were shown. Look at them again." },
  no_branch: { status: 409, message: "HEAD is not on a branch. Switch to one first." },
  no_remote: { status: 409, message: "This repository has no remote. Add one with `git remote add`." },
  bad_branch: { status: 400, message: "git does not allow that branch name. Choose another." },
  undo_gone: { status: 404, message: "That has been undone already, or is too old." },
  no_worktree: { status: 404, message: "That worktree has been dealt with already." },
  worktree_in_use: {
    status: 409,
    message: "The worktree now has work in it, or a session. Deal with that first, or keep it.",
  },
  gh_failed: { status: 502, message: "gh failed. Try it in the terminal." },
} as const satisfies ErrorTable;
