import { type Component, For, type JSX, Show } from "solid-js";
import type { Item, ItemOf } from "../../shared/inbox/contract.ts";
import { roleNeeded } from "../../shared/inbox/role-needed.ts";
import { may } from "../api/device.ts";
import { GateBody, gateHeading } from "../loop/gate.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Code, Visible } from "../ui/visible.tsx";
import { AnswerButton, Controls } from "./controls.tsx";
import { Permission, permissionHeading } from "./permission.tsx";
import { Questions } from "./questions.tsx";
import { Reply } from "./reply.tsx";
import { Verdict } from "./verdict.tsx";

export interface Kind<I extends Item> {
  heading(item: I): string;
  Body: Component<{ item: I }>;
}

function Plan(props: { item: ItemOf<"plan"> }): JSX.Element {
  return (
    <>
      <Markdown text={props.item.detail.markdown} />
      <Controls>
        <Verdict
          item={props.item}
          allow="Approve"
          deny="Send back"
          addMessage="Send back with a note…"
          message="Note, sent to Claude with Send back"
        />
      </Controls>
    </>
  );
}

function TerminalDialog(props: { item: ItemOf<"dialog"> }): JSX.Element {
  const isBeyondRole = ({ label }: { label: string }): boolean =>
    !may(roleNeeded(props.item, { option: label }));
  return (
    <>
      <Code text={props.item.detail.text} />
      <Controls>
        <For each={props.item.detail.options}>
          {(option) => (
            <AnswerButton answer={{ option: option.label }}>
              <span>
                <Visible text={option.label} />
              </span>
            </AnswerButton>
          )}
        </For>
        <Show when={props.item.detail.options.some(isBeyondRole)}>
          <small>An option with a lasting effect needs a device with full access.</small>
        </Show>
      </Controls>
    </>
  );
}

/** What a card shows for each kind of item. */
export const KINDS: { [K in Item["kind"]]: Kind<ItemOf<K>> } = {
  permission: { heading: ({ detail }) => permissionHeading(detail), Body: Permission },
  question: {
    heading: ({ detail }) => (detail.questions.length > 1 ? "Claude has questions" : "Claude has a question"),
    Body: Questions,
  },
  plan: { heading: () => "Review the plan", Body: Plan },
  dialog: { heading: () => "The terminal is asking", Body: TerminalDialog },
  reply: { heading: () => "Your turn", Body: Reply },
  gate: { heading: gateHeading, Body: GateBody },
};
