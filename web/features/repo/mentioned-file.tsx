import "./panel.css";
import "./lists.css";
import ChevronLeft from "lucide-solid/icons/chevron-left";
import { createSignal, For, type JSX, onMount, Show } from "solid-js";
import { machineOf } from "../../../shared/machines/ids.ts";
import { api, fetchBytes } from "../../client/client.ts";
import { folderOn } from "../../client/machines.ts";
import { member } from "../../client/store.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import type { FileMention } from "../../ui/file-mentions.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Loading } from "../../ui/page.tsx";
import { Editor } from "./editor.tsx";
import type { TreeFile } from "./edits.ts";
import { namesEndingIn, pathInTree } from "./find-file.ts";
import { PathName } from "./parts.tsx";

/** Enough to pick from. Past it, the Files tab has a search. */
const MAX_CHOICES = 20;

async function findFiles(id: string, written: string): Promise<TreeFile[]> {
  const params = { id };
  const { root } = await api("GET /api/sessions/:id/changes", { params, query: { recent: "true" } });
  const path = pathInTree(written, member("sessions", id)?.cwd ?? root, root);
  if (!path) throw new Error("This file is outside the session's repository, so it cannot be opened here.");
  const isThere = await api("GET /api/sessions/:id/file", { params, query: { path } }).then(
    Boolean,
    () => false,
  );
  const tree = folderOn(machineOf(id), root);
  if (isThere) return [{ root: tree, path }];
  const names = new TextDecoder().decode(await fetchBytes("GET /api/sessions/:id/names", { params }));
  const paths = namesEndingIn(written, names.split("\0")).slice(0, MAX_CHOICES);
  if (!paths.length) throw new Error("The session's repository has no such file.");
  return paths.map((one) => ({ root: tree, path: one }));
}

interface MentionedFileProps {
  sessionId: string;
  /** Read once. */
  mention: FileMention;
  onClose(): void;
}

/** The file that a message names, in the editor. */
export default function MentionedFile(props: MentionedFileProps): JSX.Element {
  const { path, line } = props.mention;
  const [found, setFound] = createSignal<TreeFile[]>([]);
  const find = createAction(async () => setFound(await findFiles(props.sessionId, path)));
  onMount(find.run);
  const choices = (): JSX.Element => (
    <section class="repo-editor" aria-label="Find the file">
      <div class="repo-editor-head">
        <Button variant="icon" aria-label="Close file" onClick={() => props.onClose()}>
          <ChevronLeft />
        </Button>
        <p>
          <PathName path={path} />
        </p>
      </div>
      <ErrorNotice message={find.error()} />
      <Show when={!find.busy()} fallback={<Loading />}>
        <div class="repo-scroll">
          <For each={found()}>
            {(file) => (
              <Button variant="quiet" onClick={() => setFound([file])}>
                <PathName path={file.path} />
              </Button>
            )}
          </For>
        </div>
      </Show>
    </section>
  );
  return (
    <div class="repo-panel">
      <Show keyed when={found().length === 1 && found()[0]} fallback={choices()}>
        {(file) => <Editor file={file} line={line} isElsewhere={false} onClose={props.onClose} />}
      </Show>
    </div>
  );
}
