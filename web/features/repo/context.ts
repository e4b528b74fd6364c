import { createContext, useContext } from "solid-js";
import type { Changes } from "../../../shared/repo/model.ts";
import type { Query } from "../../client/query.ts";
import type { Stored } from "../../ui/stored.ts";
import type { Comments } from "./comments.ts";
import type { TreeFile } from "./edits.ts";

/** What the tabs of one session's panel share. */
export interface Repo {
  /** The session's, as the routes take it. */
  params: { id: string };
  /** Of the tree that the session works in now. What is typed here is kept under it, not under the session. */
  root(): string | undefined;
  changes: Query<Changes>;
  comments: Comments;
  /** The file in the editor. It stays there when the session moves to another tree. */
  openFile: Stored<TreeFile | null>;
  edit(path: string): void;
}

export const RepoContext = createContext<Repo>();

export function useRepo(): Repo {
  return useContext(RepoContext) as Repo;
}
