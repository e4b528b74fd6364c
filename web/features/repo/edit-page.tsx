import "./panel.css";
import { useNavigate, useSearchParams } from "@solidjs/router";
import FileIcon from "lucide-solid/icons/file";
import { createMemo, type JSX, Show } from "solid-js";
import { Empty, Page } from "../../ui/page.tsx";
import { projectName } from "../sessions/describe.ts";
import { Editor } from "./editor.tsx";

/** One file, whether or not a session still works beside it. */
export default function EditPage(): JSX.Element {
  const [query] = useSearchParams<{ root: string; path: string }>();
  const navigate = useNavigate();
  const file = createMemo(() => ({ root: query.root ?? "", path: query.path ?? "" }));
  return (
    <div class="repo-page">
      <Page
        wide
        title={
          <div class="truncate">
            {file().root ? projectName({ id: file().root, cwd: file().root }) : "Editor"}
          </div>
        }
        back={{ href: "/sessions", label: "Sessions" }}
      >
        <div class="repo-panel">
          <Show
            keyed
            when={file().path ? file() : undefined}
            fallback={<Empty icon={<FileIcon />} title="This address names no file" />}
          >
            {(one) => <Editor file={one} isElsewhere={false} onClose={() => navigate("/sessions")} />}
          </Show>
        </div>
      </Page>
    </div>
  );
}
