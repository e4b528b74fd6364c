import "./panel.css";
import "./lists.css";
import GitBranch from "lucide-solid/icons/git-branch";
import Lock from "lucide-solid/icons/lock";
import {
  createEffect,
  createMemo,
  createUniqueId,
  For,
  type JSX,
  lazy,
  Match,
  on,
  Show,
  Suspense,
  Switch,
} from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { CHANGES_POLL_MS } from "../../../shared/repo/limits.ts";
import type { Changes } from "../../../shared/repo/model.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { folderOn } from "../../client/machines.ts";
import { createQuery } from "../../client/query.ts";
import { member } from "../../client/store.ts";
import { createDraft } from "../../ui/draft.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { ChangesTab } from "./changes-tab.tsx";
import { CommentBar } from "./comment-bar.tsx";
import { createComments } from "./comments.ts";
import { type Repo, RepoContext } from "./context.ts";
import type { TreeFile } from "./edits.ts";
import { PrTab } from "./pr-tab.tsx";
import { ReviewTab } from "./review-tab.tsx";
import { moveSessionDrafts } from "./session-drafts.ts";
import { WorktreeOffers } from "./worktree-offers.tsx";

const FilesTab = lazy(() => import("./files-tab.tsx"));

const LABELS = { changes: "Changes", review: "Review", pr: "PR", files: "Files" };
export type RepoTab = keyof typeof LABELS;
export const REPO_TABS = Object.keys(LABELS) as RepoTab[];

interface RepoPanelProps {
  sessionId: string;
  tab: RepoTab;
  onTab(tab: RepoTab): void;
}

function createRepo(id: string, showFiles: () => void): Repo {
  const params = { id };
  const openFile = createDraft<TreeFile | null>(`editor:${id}`, null);
  const changes = createQuery(async () => {
    const reply = await api("GET /api/sessions/:id/changes", { params, query: { recent: "true" } });
    const root = folderOn(machineOf(id), reply.root);
    moveSessionDrafts(id, root);
    return { ...reply, root };
  }, CHANGES_POLL_MS);
  const root = createMemo(() =>
    changes.error() && !member("repos", id) ? undefined : changes.value()?.root,
  );
  function edit(path: string): void {
    const [open, tree] = [openFile[0](), root()];
    if (tree && (open?.root !== tree || open.path !== path)) openFile[1]({ root: tree, path });
    showFiles();
  }
  return { params, root, changes, openFile, edit, comments: createComments(id, root) };
}

function NoChanges(props: { sessionId: string; error: string | undefined }): JSX.Element {
  return (
    <Show when={props.error} fallback={<Loading />}>
      <Show when={!member("repos", props.sessionId)} fallback={<ErrorNotice message={props.error} />}>
        <Empty icon={<GitBranch />} title="No repository">
          <p>
            <Sentence text={props.error} />
          </p>
        </Empty>
      </Show>
    </Show>
  );
}

function Panel(props: RepoPanelProps): JSX.Element {
  const repo = createRepo(props.sessionId, () => props.tab === "files" || props.onTab("files"));
  const { changes } = repo;
  const shown = createMemo(() => props.tab);
  const id = createUniqueId();
  const choose = (tab: RepoTab): unknown => tab === shown() || props.onTab(tab);
  function moveBetweenTabs(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const next = step && REPO_TABS.at((REPO_TABS.indexOf(shown()) + step) % REPO_TABS.length);
    if (!next) return;
    document.getElementById(`${id}-${next}`)?.focus();
    choose(next);
  }
  // A shortcut has brought this tab up, and left the keyboard nowhere.
  const takeKeyboard = (tab: RepoTab): unknown =>
    document.activeElement === document.body && document.getElementById(`${id}-${tab}`)?.focus();
  createEffect(on(shown, takeKeyboard, { defer: true }));
  return (
    <RepoContext.Provider value={repo}>
      <div class="repo-tabs" role="tablist" aria-label="Repository" onKeyDown={moveBetweenTabs}>
        <For each={REPO_TABS}>
          {(tab) => (
            <button
              type="button"
              role="tab"
              id={`${id}-${tab}`}
              aria-selected={tab === shown()}
              tabindex={tab === shown() ? 0 : -1}
              onClick={() => choose(tab)}
            >
              {LABELS[tab]}
              <Show when={tab === "changes" && changes.value()?.files.length}>
                {(count) => <span>{count()}</span>}
              </Show>
            </button>
          )}
        </For>
      </div>
      <div class="repo-body" role="tabpanel" aria-labelledby={`${id}-${shown()}`}>
        <WorktreeOffers sessionId={props.sessionId} />
        <ErrorNotice message={repo.root() && changes.error()} />
        <Suspense fallback={<Loading />}>
          <Switch fallback={<NoChanges sessionId={props.sessionId} error={changes.error()} />}>
            <Match when={shown() === "files" && Boolean(repo.root() || repo.openFile[0]())}>
              <FilesTab />
            </Match>
            <Match keyed when={repo.root()}>
              {(_) => (
                <Switch fallback={<ChangesTab changes={changes.value() as Changes} />}>
                  <Match when={shown() === "review"}>
                    <ReviewTab />
                  </Match>
                  <Match when={shown() === "pr"}>
                    <PrTab />
                  </Match>
                </Switch>
              )}
            </Match>
          </Switch>
        </Suspense>
        <Show when={repo.root()}>
          <CommentBar tab={shown()} />
        </Show>
      </div>
    </RepoContext.Provider>
  );
}

/** The repository that a session works in. It fills its parent, which must have a height. */
export function RepoPanel(props: RepoPanelProps): JSX.Element {
  return (
    <div class="repo-panel">
      <Show
        keyed
        when={may("full") && props.sessionId}
        fallback={
          <Empty icon={<Lock />} title="This device cannot see files">
            Pair it with the full role to read and change the repository.
          </Empty>
        }
      >
        {(id) => <Panel sessionId={id} tab={props.tab} onTab={props.onTab} />}
      </Show>
    </div>
  );
}
