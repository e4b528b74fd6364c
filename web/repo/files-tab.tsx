import { type JSX, Show } from "solid-js";
import { useRepo } from "./context.ts";
import { Editor } from "./editor.tsx";
import { QuickOpen } from "./quick-open.tsx";
import { Tree } from "./tree.tsx";

/** Side by side where there is room. Otherwise the editor takes the tree's place. */
export default function FilesTab(): JSX.Element {
  const { openPath, edit } = useRepo();
  return (
    <div class="repo-files" classList={{ editing: Boolean(openPath[0]()) }}>
      <div class="repo-finder">
        <QuickOpen onOpen={edit}>
          <Tree onOpen={edit} />
        </QuickOpen>
      </div>
      <Show keyed when={openPath[0]()}>
        {(path) => <Editor path={path} />}
      </Show>
    </div>
  );
}
