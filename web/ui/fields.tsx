import { For, type JSX, Show, splitProps } from "solid-js";
import { isComposing } from "./events.ts";

interface FieldProps {
  label: string;
  value: string;
  onValue(value: string): void;
}

/** One line. Enter submits its form, except while an input method is composing. */
export function TextField(props: FieldProps & JSX.InputHTMLAttributes<HTMLInputElement>): JSX.Element {
  const [own, rest] = splitProps(props, ["label", "onValue"]);
  return (
    <label class="field">
      <span>{own.label}</span>
      <input
        autocomplete="off"
        autocorrect="off"
        spellcheck={false}
        onInput={(event) => own.onValue(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && isComposing(event) && event.preventDefault()}
        {...rest}
      />
    </label>
  );
}

/** Several lines. Enter is always a new line. */
export function TextArea(props: FieldProps & JSX.TextareaHTMLAttributes<HTMLTextAreaElement>): JSX.Element {
  const [own, rest] = splitProps(props, ["label", "onValue"]);
  return (
    <label class="field">
      <span>{own.label}</span>
      <textarea rows={2} onInput={(event) => own.onValue(event.currentTarget.value)} {...rest} />
    </label>
  );
}

interface SelectProps extends FieldProps, Pick<JSX.SelectHTMLAttributes<HTMLSelectElement>, "onKeyDown"> {
  options: { value: string; label: string }[];
}

export function Select(props: SelectProps): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select onChange={(event) => props.onValue(event.currentTarget.value)} onKeyDown={props.onKeyDown}>
        <For each={props.options}>
          {({ value, label }) => (
            <option value={value} selected={value === props.value}>
              {label}
            </option>
          )}
        </For>
      </select>
    </label>
  );
}

interface ChoiceProps {
  type: "radio" | "checkbox" | "switch";
  name?: string;
  label: JSX.Element;
  hint?: JSX.Element;
  checked: boolean;
  disabled?: boolean;
  onChecked(checked: boolean): void;
}

/** A whole row that can be ticked. It shows `checked`, so a change that was not saved springs back. */
export function Choice(props: ChoiceProps): JSX.Element {
  return (
    <label class="choice" data-type={props.type}>
      <input
        type={props.type === "radio" ? "radio" : "checkbox"}
        role={props.type === "switch" ? "switch" : undefined}
        name={props.name}
        checked={props.checked}
        disabled={props.disabled}
        onChange={({ currentTarget }) => {
          props.onChecked(currentTarget.checked);
          currentTarget.checked = props.checked;
        }}
      />
      <span>
        {props.label}
        <Show when={props.hint}>{(hint) => <small>{hint()}</small>}</Show>
      </span>
    </label>
  );
}
