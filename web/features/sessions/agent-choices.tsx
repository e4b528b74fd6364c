import { createMemo, type JSX, Show } from "solid-js";
import type { NewSession } from "../../../shared/sessions/contract.ts";
import { MAX_FIRST_PROMPT_CHARACTERS } from "../../../shared/sessions/limits.ts";
import { api } from "../../client/client.ts";
import type { Where } from "../../client/machines.ts";
import { createQuery } from "../../client/query.ts";
import { isComposing } from "../../ui/events.ts";
import { Select, TextArea } from "../../ui/fields.tsx";
import { isDesktop } from "../../ui/platform.ts";
import { folderName } from "./describe.ts";

export type Choices = Omit<NewSession, "cwd" | "command">;

interface AgentChoicesProps {
  machine: Where;
  value: Choices;
  onValue(value: Choices): void;
}

const AS_SET = { value: "", label: "Default" };

/** Shift+Enter is a new line, and so is Enter on a phone, whose keyboard has no other. */
function submitOnEnter(
  event: KeyboardEvent & { currentTarget: HTMLTextAreaElement | HTMLSelectElement },
): void {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event) || !isDesktop()) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** The fields for how a new session's agent starts. */
export function AgentChoiceFields(props: AgentChoicesProps): JSX.Element {
  const agent = createMemo(() => props.value.agent);
  const offered = createQuery(() =>
    api("GET /api/session-choices", { machine: props.machine, query: { agent: agent() } }),
  );
  const agents = () => offered.value()?.agents ?? [];
  /** One agent's model, mode and account mean nothing to another. */
  const pickAgent = (name: string): void => props.onValue({ agent: name, prompt: props.value.prompt });
  const field = (name: keyof Choices) => ({
    value: props.value[name] ?? "",
    onValue: (value: string) => props.onValue({ ...props.value, [name]: value }),
    onKeyDown: submitOnEnter,
  });
  const accounts = () => {
    const folders = offered.value()?.accounts ?? [];
    const distinct = new Set(folders.map(folderName)).size === folders.length;
    return folders.map((folder, at) => ({
      value: at ? folder : "",
      label: distinct ? folderName(folder) : folder,
    }));
  };
  return (
    <>
      <Show when={agents().length > 1 || agent()}>
        <Select
          label="Agent"
          options={agents()}
          {...field("agent")}
          value={agent() ?? agents()[0]?.value ?? ""}
          onValue={pickAgent}
        />
      </Show>
      <TextArea
        label="First prompt (optional)"
        maxLength={MAX_FIRST_PROMPT_CHARACTERS}
        {...field("prompt")}
      />
      <div class="agent-choices">
        <Select label="Model" options={[AS_SET, ...(offered.value()?.models ?? [])]} {...field("model")} />
        <Select label="Mode" options={[AS_SET, ...(offered.value()?.modes ?? [])]} {...field("mode")} />
        <Show when={accounts().length > 1 || props.value.account}>
          <Select label="Account" options={accounts()} {...field("account")} />
        </Show>
      </div>
    </>
  );
}
