import { For, type JSX, Show } from "solid-js";
import type { ItemOf } from "../../../shared/inbox/contract.ts";
import { may } from "../../client/device.ts";
import { createDraft } from "../../ui/draft.ts";
import { Markdown } from "../../ui/markdown.tsx";
import { agentName } from "../sessions/describe.ts";
import { Controls } from "./controls.tsx";
import { Verdict } from "./verdict.tsx";

export function Plan(props: { item: ItemOf<"plan"> }): JSX.Element {
  const [picked, setPicked] = createDraft(`mode:${props.item.id}`, "");
  const mode = (): string | undefined =>
    props.item.path === "direct" ? picked() || props.item.detail.mode : undefined;
  return (
    <>
      <Markdown text={props.item.detail.markdown} />
      <Controls>
        <Show
          when={mode()}
          fallback={
            <small>After Approve, {agentName(props.item.sessionId, "the agent")} asks about each edit.</small>
          }
        >
          <label class="field">
            <span>Mode after Approve</span>
            <select disabled={!may("full")} onChange={({ currentTarget }) => setPicked(currentTarget.value)}>
              <For each={props.item.detail.modes}>
                {({ name, label }) => (
                  <option value={name} selected={name === mode()}>
                    {label}
                  </option>
                )}
              </For>
            </select>
          </label>
        </Show>
        <Verdict
          item={props.item}
          allow="Approve"
          deny="Send back"
          addMessage="Add a note…"
          message={`Note, sent to ${agentName(props.item.sessionId, "the agent")} with your answer`}
          approval={(message) => ({ decision: "allow", mode: mode(), message })}
        />
      </Controls>
    </>
  );
}
