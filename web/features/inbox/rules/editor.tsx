import { createSignal, For, type JSX, Show } from "solid-js";
import type { Rule, RuleDraft, RuleList, Trial } from "../../../../shared/inbox/rules/contract.ts";
import { machineOf } from "../../../../shared/machines/ids.ts";
import { api } from "../../../client/client.ts";
import type { Where } from "../../../client/machines.ts";
import { live } from "../../../client/store.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Choice, TextField } from "../../../ui/fields.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { MachinePicker } from "../../machines/picker.tsx";
import { EFFECT_ORDER, EFFECTS } from "./effects.ts";
import { NotCovered } from "./not-covered.tsx";
import { TrialResult } from "./trial.tsx";

interface EditorProps {
  rule: RuleDraft & Partial<Rule>;
  /** The machine that keeps it. */
  machine: Where;
  onChanged(machine: Where, list: RuleList): void;
  onDeleted(rule: RuleDraft): void;
  onClose(): void;
}

const PATH_HINT = "A file or folder, such as src or **/*.md.";

const HINTS: Record<string, string> = {
  Bash: "One command. For an allow, end it with * to take any further words.",
  Edit: PATH_HINT,
  Read: PATH_HINT,
  WebFetch: "A host, such as docs.rs or *.example.com.",
};

function Suggestions(props: { id: string; values: string[] }): JSX.Element {
  return (
    <datalist id={props.id}>
      <For each={[...new Set(props.values)]}>{(value) => <option value={value} />}</For>
    </datalist>
  );
}

/** A rule can be saved only as it was last tried. */
export function RuleEditor(props: EditorProps): JSX.Element {
  const { id: replaces, notCovered, ...first } = props.rule;
  const keeper = props.machine;
  const [picked, setPicked] = createSignal(keeper);
  const [draft, setDraft] = createSignal(first);
  const [tried, setTried] = createSignal<{ of: RuleDraft; trial: Trial }>();
  const trial = (): Trial | undefined => (tried()?.of === draft() ? tried()?.trial : undefined);
  const change = (part: Partial<RuleDraft>): void => void setDraft({ ...draft(), ...part });
  let form!: HTMLFormElement;

  // A rule for all projects is the home's, unless it was made on another machine for that one alone.
  const picksMachine = (): boolean => draft().project !== null || (keeper !== null && first.project === null);
  const target = (): Where => (picksMachine() ? picked() : null);
  const projects = (): string[] =>
    live.sessions.flatMap(({ id, cwd }) => (!picksMachine() || machineOf(id) === picked() ? cwd : []));
  const close = (): void => form.closest("dialog")?.close();

  function pickProject(project: string): void {
    const owners = live.sessions.filter(({ cwd }) => cwd === project).map(({ id }) => machineOf(id));
    if (owners.length && !owners.includes(picked())) setPicked(owners[0] ?? null);
    change({ project: project.trim() ? project : null });
  }
  async function removeFromKeeper(id: string): Promise<void> {
    props.onChanged(keeper, await api("DELETE /api/rules/:id", { machine: keeper, params: { id } }));
  }
  const submit = createAction(async () => {
    const [of, rule, machine] = [draft(), trial()?.rule, target()];
    const body = { ...(rule ?? of), replaces: machine === keeper ? replaces : undefined };
    if (!rule) return setTried({ of, trial: await api("POST /api/rules/trial", { machine, body }) });
    props.onChanged(machine, await api("POST /api/rules", { machine, body }));
    if (replaces && machine !== keeper) await removeFromKeeper(replaces);
    close();
  });
  const remove = createAction(async (id: string) => {
    await removeFromKeeper(id);
    props.onDeleted(first);
    close();
  });

  return (
    <Dialog title={replaces ? "Edit the rule" : "New rule"} onClose={props.onClose}>
      <form
        ref={form}
        class="stack rule-editor"
        onSubmit={(event) => {
          event.preventDefault();
          submit.run();
        }}
      >
        <fieldset class="panel rule-effects" aria-label="Answer">
          {EFFECT_ORDER.map((effect) => (
            <Choice
              type="radio"
              name="effect"
              label={EFFECTS[effect].name}
              checked={draft().effect === effect}
              onChecked={() => change({ effect })}
            />
          ))}
        </fieldset>
        <TextField
          label="Tool"
          list="rule-tools"
          autocapitalize="off"
          required
          value={draft().tool}
          onValue={(tool) => change({ tool })}
        />
        <Suggestions id="rule-tools" values={Object.keys(HINTS)} />
        <TextField
          label="Pattern"
          class="literal"
          autocapitalize="off"
          autofocus
          aria-describedby="rule-hint"
          value={draft().pattern}
          onValue={(pattern) => change({ pattern })}
        />
        <small id="rule-hint">
          {HINTS[draft().tool] ?? "Only Bash, Edit, Read and WebFetch take a pattern."}
        </small>
        <TextField
          label="Project folder"
          list="rule-projects"
          placeholder="All projects"
          autocapitalize="off"
          value={draft().project ?? ""}
          onValue={pickProject}
        />
        <Suggestions id="rule-projects" values={projects()} />
        <Show when={picksMachine()}>
          <MachinePicker
            value={picked()}
            onValue={(machine) => {
              setPicked(machine);
              setTried();
            }}
          />
        </Show>
        <div role="status">
          <Show keyed when={trial()}>
            {(result) => <TrialResult trial={result} />}
          </Show>
        </div>
        <NotCovered text={draft().effect === "allow" ? undefined : (trial()?.notCovered ?? notCovered)} />
        <ErrorNotice message={submit.error() ?? remove.error()} />
        <Button type="submit" variant="primary" held={submit.busy()}>
          {trial() ? "Save the rule" : "Try it on past requests"}
        </Button>
        <Show when={replaces}>
          {(id) => (
            <Button variant="quiet" held={remove.busy()} onClick={() => remove.run(id())}>
              Delete the rule
            </Button>
          )}
        </Show>
      </form>
    </Dialog>
  );
}
