import "./loop.css";
import { useNavigate } from "@solidjs/router";
import Plus from "lucide-solid/icons/plus";
import Repeat from "lucide-solid/icons/repeat";
import { createSignal, For, type JSX, Show } from "solid-js";
import type { Loop } from "../../../shared/loop/contract.ts";
import { describeLoop, type Standing } from "../../../shared/loop/describe.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { MAX_PATH_CHARACTERS } from "../../../shared/sessions/limits.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { isStale, machineInWords, type Where } from "../../client/machines.ts";
import { live, loaded } from "../../client/store.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { createDraft } from "../../ui/draft.ts";
import { TextField } from "../../ui/fields.tsx";
import { Badge } from "../../ui/notice.tsx";
import { Empty, Loading, Page } from "../../ui/page.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { MachinePicker } from "../machines/picker.tsx";
import { projectName, STALE } from "../sessions/describe.ts";

function NewLoopDialog(props: { onClose(): void }): JSX.Element {
  const navigate = useNavigate();
  const [repo, setRepo] = createDraft("new-loop", "");
  const [machine, setMachine] = createSignal<Where>(null);
  async function create(): Promise<void> {
    const { loop } = await api("POST /api/loops", { machine: machine(), body: { repo: repo() } });
    setRepo("");
    navigate(`/loops/${loop.id}`);
  }
  return (
    <FormDialog title="New loop" action="Set it up" onSubmit={create} onClose={props.onClose}>
      <MachinePicker value={machine()} onValue={setMachine} />
      <TextField
        label={`Git repo on ${machineInWords(machine())}`}
        placeholder="~/code/app"
        autocapitalize="none"
        required
        maxLength={MAX_PATH_CHARACTERS}
        value={repo()}
        onValue={setRepo}
      />
      <small>
        This adds a <code>_bus</code> folder. Your build and test commands go in its <code>config.jsonc</code>
        .
      </small>
    </FormDialog>
  );
}

function LoopRow(props: { loop: Loop }): JSX.Element {
  const standing = (): Standing => ({ ...describeLoop(props.loop), ...(isStale(props.loop) && STALE) });
  return (
    <li>
      <a class="loop-row" href={`/loops/${props.loop.id}`}>
        <strong class="truncate">{projectName({ id: props.loop.id, cwd: props.loop.repo })}</strong>
        <Badge tone={standing().tone}>{standing().label}</Badge>
        <small class="truncate">
          <Sentence text={visibleText(standing().detail)} />
        </small>
      </a>
    </li>
  );
}

export default function LoopsPage(): JSX.Element {
  const [adding, setAdding] = createSignal(false);
  return (
    <Page
      title="Loops"
      actions={
        <Show when={may("full")}>
          <Button aria-label="New loop" onClick={() => setAdding(true)}>
            <Plus /> New
          </Button>
        </Show>
      }
    >
      <Show when={loaded()} fallback={<Loading />}>
        <Show
          when={live.loops.length}
          fallback={
            <Empty icon={<Repeat />} title="No loops yet">
              <p>A designer and an implementer take turns at a ticket, and stop only where they need you.</p>
            </Empty>
          }
        >
          <ul class="panel">
            <For each={live.loops}>{(loop) => <LoopRow loop={loop} />}</For>
          </ul>
        </Show>
      </Show>
      <Show when={adding()}>
        <NewLoopDialog onClose={() => setAdding(false)} />
      </Show>
    </Page>
  );
}
