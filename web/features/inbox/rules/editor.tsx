import { createSignal, For, type JSX, Show } from "solid-js";
import type { Rule, RuleDraft, Trial } from "../../../../shared/inbox/rules/contract.ts";
import { api } from "../../../client/client.ts";
import { live } from "../../../client/store.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Choice, TextField } from "../../../ui/fields.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { EFFECT_ORDER, EFFECTS } from "./effects.ts";
import { TrialResult } from "./trial.tsx";

interface EditorProps {
  rule: RuleDraft & Partial<Rule>;
  onChanged(list: { rules: Rule[] }): void;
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
  const { id: replaces, ...first } = props.rule;
  const [draft, setDraft] = createSignal(first);
  const [tried, setTried] = createSignal<{ of: RuleDraft; trial: Trial }>();
  const trial = (): Trial | undefined => (tried()?.of === draft() ? tried()?.trial : undefined);
  const change = (part: Partial<RuleDraft>): void => void setDraft({ ...draft(), ...part });
  let form!: HTMLFormElement;

  function finish(list: { rules: Rule[] }): void {
    form.closest("dialog")?.close();
    props.onChanged(list);
  }
  const submit = createAction(async () => {
    const of = draft();
    const rule = trial()?.rule;
    if (rule) finish(await api("POST /api/rules", { body: { ...rule, replaces } }));
    else setTried({ of, trial: await api("POST /api/rules/trial", { body: { ...of, replaces } }) });
  });
  const remove = createAction(async (id: string) => {
    finish(await api("DELETE /api/rules/:id", { params: { id } }));
    props.onDeleted(first);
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
          onValue={(project) => change({ project: project.trim() ? project : null })}
        />
        <Suggestions id="rule-projects" values={live.sessions.map(({ cwd }) => cwd)} />
        <div role="status">
          <Show keyed when={trial()}>
            {(result) => <TrialResult trial={result} />}
          </Show>
        </div>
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
