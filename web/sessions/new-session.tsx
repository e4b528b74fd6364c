import { useNavigate } from "@solidjs/router";
import { For, type JSX, Show } from "solid-js";
import { MAX_PATH_CHARACTERS } from "../../shared/sessions/limits.ts";
import { visibleText } from "../../shared/visible-text.ts";
import { api } from "../api/client.ts";
import { createQuery } from "../api/requests.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { createDraft } from "../ui/draft.ts";
import { Choice, TextField } from "../ui/fields.tsx";
import { folderName } from "./describe.ts";

export function NewSessionDialog(props: { onClose(): void }): JSX.Element {
  const navigate = useNavigate();
  const [cwd, setCwd] = createDraft("new-session", "");
  const recent = createQuery(() => api("GET /api/folders"));
  const shorten = (path: string): string => {
    const home = `${recent.value()?.home}/`;
    return path.startsWith(home) ? `~/${path.slice(home.length)}` : path;
  };
  async function start(): Promise<void> {
    const { session } = await api("POST /api/sessions", { body: { cwd: cwd() } });
    setCwd("");
    navigate(`/sessions/${session.id}`);
  }
  return (
    <FormDialog title="New session" action="Start Claude Code" onSubmit={start} onClose={props.onClose}>
      <Show when={recent.value()?.folders.length}>
        <fieldset class="panel recent-folders" aria-label="Recent folders">
          <For each={recent.value()?.folders.map(shorten)}>
            {(path) => (
              <Choice
                type="radio"
                name="folder"
                label={folderName(path)}
                hint={visibleText(path)}
                checked={cwd() === path}
                onChecked={() => setCwd(path)}
              />
            )}
          </For>
        </fieldset>
      </Show>
      <TextField
        label="Folder on your Mac"
        placeholder="~/code/app"
        autocapitalize="none"
        required
        maxLength={MAX_PATH_CHARACTERS}
        value={cwd()}
        onValue={setCwd}
      />
    </FormDialog>
  );
}
