import { For, Index, type JSX, Show } from "solid-js";
import type { ItemOf } from "../../../shared/inbox/contract.ts";
import { type FormField, type FormValue, fieldProblem, formProblem } from "../../../shared/inbox/form.ts";
import { MAX_MESSAGE_CHARACTERS } from "../../../shared/platform/limits.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { createDraft } from "../../ui/draft.ts";
import { Choice, TextField } from "../../ui/fields.tsx";
import { Visible } from "../../ui/visible.tsx";
import { AnswerButton, Controls, canAnswer, canType } from "./controls.tsx";

const YES_OR_NO = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];

const INPUT_TYPES: Partial<Record<FormField["type"], string>> = { email: "email", url: "url", date: "date" };

/** What is sent for an entry. An empty one is left out. */
function toValue({ type }: FormField, entry: FormValue | undefined): FormValue | undefined {
  if (typeof entry !== "string" || type === "choice") return entry;
  const text = entry.trim();
  if (!text) return undefined;
  return (type === "number" || type === "integer") && Number.isFinite(Number(text)) ? Number(text) : text;
}

interface FieldProps {
  item: ItemOf<"form">;
  field: FormField;
  entry: FormValue | undefined;
  onEntry(entry: FormValue): void;
}

const labelOf = ({ label, required }: FormField): string =>
  visibleText(label) + (required ? " (required)" : "");

function Choices(props: FieldProps): JSX.Element {
  const isMany = (): boolean => props.field.type === "choices";
  const picked = (): unknown[] => [props.entry ?? []].flat();
  function pick(value: string | boolean, on: boolean): void {
    const others = picked().filter((one) => one !== value) as string[];
    props.onEntry(isMany() ? [...others, ...(on ? [String(value)] : [])] : value);
  }
  return (
    <fieldset class="field" disabled={!canAnswer(props.item)}>
      <legend>{labelOf(props.field)}</legend>
      <div class="panel">
        <For each={props.field.type === "boolean" ? YES_OR_NO : props.field.options}>
          {({ value, label }) => (
            <Choice
              type={isMany() ? "checkbox" : "radio"}
              name={`${props.item.id}:${props.field.name}`}
              label={<Visible text={label} />}
              checked={picked().includes(value)}
              onChecked={(on) => pick(value, on)}
            />
          )}
        </For>
      </div>
    </fieldset>
  );
}

function Field(props: FieldProps): JSX.Element {
  const problem = (): string | undefined => {
    const value = toValue(props.field, props.entry);
    return value === undefined ? undefined : fieldProblem(props.field, value);
  };
  return (
    <div class="form-field">
      <Show
        when={props.field.type !== "boolean" && !props.field.options.length}
        fallback={<Choices {...props} />}
      >
        <TextField
          label={labelOf(props.field)}
          type={INPUT_TYPES[props.field.type] ?? "text"}
          maxLength={MAX_MESSAGE_CHARACTERS}
          disabled={!canType(props.item)}
          aria-invalid={Boolean(problem())}
          value={String(props.entry ?? "")}
          onValue={props.onEntry}
        />
      </Show>
      <Show when={problem() ?? props.field.description}>
        {(text) => (
          <small data-tone={problem() && "bad"}>
            <Visible text={text()} />
          </small>
        )}
      </Show>
    </div>
  );
}

export default function Form(props: { item: ItemOf<"form"> }): JSX.Element {
  const [draft, setDraft] = createDraft<Record<number, FormValue>>(`form:${props.item.id}`, {});
  const drafted = ({ initial }: FormField, index: number): FormValue | undefined => draft()[index] ?? initial;
  const values = (): Record<string, FormValue> =>
    Object.fromEntries(
      props.item.detail.fields.flatMap((field, index) => {
        const value = toValue(field, drafted(field, index));
        return value === undefined ? [] : [[field.name, value]];
      }),
    );
  return (
    <>
      <p class="form-message">
        <Visible text={props.item.detail.message} />
      </p>
      <Index each={props.item.detail.fields}>
        {(field, index) => (
          <Field
            item={props.item}
            field={field()}
            // An ended card shows what was sent, never what was only entered here.
            entry={
              props.item.status === "pending"
                ? drafted(field(), index)
                : props.item.outcome?.answer.values?.[field().name]
            }
            onEntry={(entry) => setDraft({ ...draft(), [index]: entry })}
          />
        )}
      </Index>
      <Controls>
        <div class="card-buttons">
          <AnswerButton answer={{ decision: "deny" }}>Decline</AnswerButton>
          <AnswerButton
            variant="primary"
            answer={{ values: values() }}
            incomplete={Boolean(formProblem(props.item.detail.fields, values()))}
          >
            Send
          </AnswerButton>
        </div>
        <Show when={!canType(props.item)}>
          <small>Typing in a form needs a device with full access.</small>
        </Show>
      </Controls>
    </>
  );
}
