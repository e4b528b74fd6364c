import { useNavigate } from "@solidjs/router";
import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { MAX_BRANCH_CHARACTERS } from "../../../shared/repo/limits.ts";
import { MAX_PATH_CHARACTERS } from "../../../shared/sessions/limits.ts";
import { api } from "../../client/client.ts";
import { explain, runJob } from "../../client/jobs.ts";
import { everyMachine, machineInWords, type Where } from "../../client/machines.ts";
import { createQuery } from "../../client/query.ts";
import { FormDialog } from "../../ui/dialog.tsx";
import { createDraft } from "../../ui/draft.ts";
import { Choice, TextField } from "../../ui/fields.tsx";
import { MachinePicker } from "../machines/picker.tsx";
import { AgentChoiceFields, type Choices } from "./agent-choices.tsx";
import { folderName } from "./describe.ts";

const NO_CHOICES = {};

export function NewSessionDialog(props: { onClose(): void }): JSX.Element {
  const navigate = useNavigate();
  const [cwd, setCwd] = createDraft("new-session", "");
  const [branch, setBranch] = createDraft("new-session-branch", "");
  const [inWorktree, setInWorktree] = createSignal(Boolean(branch()));
  const [choices, setChoices] = createDraft<Choices>("new-session-choices", NO_CHOICES);
  const [picked, setPicked] = createDraft<Where>("new-session-machine", null);
  const machine = createMemo(() => (everyMachine().includes(picked()) ? picked() : null));
  const asked = createQuery(async () => ({
    machine: machine(),
    ...(await api("GET /api/folders", { machine: machine() })),
  }));
  // Enter alone must not start a session in a folder that another machine offered.
  const recent = () => (asked.value()?.machine === machine() ? asked.value() : undefined);
  /** Folders, agents and accounts are each machine's own. */
  function pickMachine(other: Where): void {
    if (folders().includes(cwd())) setCwd("");
    setChoices({ prompt: choices().prompt });
    setPicked(other);
  }
  const shorten = (path: string): string => {
    const home = `${recent()?.home}/`;
    return path.startsWith(home) ? `~/${path.slice(home.length)}` : path;
  };
  const folders = (): string[] => recent()?.folders.map(shorten) ?? [];
  // With nothing typed it is the latest folder, so that Enter alone starts a session.
  const folder = (): string => cwd().trim() || (folders()[0] ?? "");
  async function launch(): Promise<string> {
    const body = { cwd: folder(), ...choices() };
    if (!inWorktree()) return (await api("POST /api/sessions", { machine: machine(), body })).session.id;
    const send = (job: string) =>
      api("POST /api/worktrees", { machine: machine(), body: { ...body, branch: branch(), job } });
    return (await runJob(send).catch(explain)).sessionId;
  }
  async function start(): Promise<void> {
    const id = await launch();
    setCwd("");
    setBranch("");
    setChoices(NO_CHOICES);
    navigate(`/sessions/${id}`);
  }
  return (
    <FormDialog title="New session" action="Start the session" onSubmit={start} onClose={props.onClose}>
      <MachinePicker value={machine()} onValue={pickMachine} />
      <Show when={recent()?.folders.length}>
        <fieldset class="panel recent-folders" aria-label="Recent folders">
          <For each={folders()}>
            {(path) => (
              <Choice
                type="radio"
                name="folder"
                label={folderName(path)}
                hint={visibleText(path)}
                checked={folder() === path}
                onChecked={() => setCwd(path)}
              />
            )}
          </For>
        </fieldset>
      </Show>
      <TextField
        label={`Folder on ${machineInWords(machine())}`}
        placeholder={folders()[0] ?? "~/code/app"}
        autocapitalize="none"
        required={!folder()}
        maxLength={MAX_PATH_CHARACTERS}
        value={cwd()}
        onValue={setCwd}
      />
      <AgentChoiceFields machine={machine()} value={choices()} onValue={setChoices} />
      <div class="panel">
        <Choice
          type="switch"
          label="In its own worktree"
          hint="A separate checkout, so that it disturbs no other session"
          checked={inWorktree()}
          onChecked={setInWorktree}
        />
      </div>
      <Show when={inWorktree()}>
        <TextField
          label="Branch, new or existing"
          placeholder="fix-upload"
          autocapitalize="none"
          required
          maxLength={MAX_BRANCH_CHARACTERS}
          value={branch()}
          onValue={setBranch}
        />
      </Show>
    </FormDialog>
  );
}
