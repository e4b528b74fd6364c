import { type JSX, Show } from "solid-js";
import { imageType } from "../../../shared/repo/images.ts";
import { useRepo } from "./context.ts";
import { Editor } from "./editor.tsx";
import { Picture } from "./picture.tsx";
import { QuickOpen } from "./quick-open.tsx";
import { Tree } from "./tree.tsx";

/** Side by side where there is room. Otherwise the editor takes the tree's place. */
export default function FilesTab(): JSX.Element {
  const {
    root,
    changes,
    edit,
    openFile: [openFile, setOpenFile],
  } = useRepo();
  return (
    <div class="repo-files" classList={{ editing: Boolean(openFile()) }}>
      <Show keyed when={root()}>
        {(_) => (
          <div class="repo-finder">
            <QuickOpen onOpen={edit}>
              <Tree onOpen={edit} />
            </QuickOpen>
          </div>
        )}
      </Show>
      <Show keyed when={openFile()}>
        {(file) => (
          <Editor
            file={file}
            isElsewhere={file.root !== root()}
            picture={
              imageType(file.path) && file.root === root()
                ? (version) => <Picture label="Image" path={file.path} version={version} />
                : undefined
            }
            onSaved={changes.reload}
            onClose={() => setOpenFile(null)}
          />
        )}
      </Show>
    </div>
  );
}
