import { type Component, For, type JSX, lazy, Show, Suspense } from "solid-js";
import type { Item, ItemOf } from "../../../shared/inbox/contract.ts";
import { roleNeeded } from "../../../shared/inbox/role-needed.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { may } from "../../client/device.ts";
import { Code, Visible } from "../../ui/visible.tsx";
import { agentName } from "../sessions/describe.ts";
import { AnswerButton, Controls } from "./controls.tsx";
import { GateBody, gateHeading } from "./gate.tsx";
import { Permission, permissionHeading } from "./permission.tsx";
import { Plan } from "./plan.tsx";
import { Questions } from "./questions.tsx";
import { Reply } from "./reply.tsx";

// It checks its fields with a library that no other card needs.
const Form = lazy(() => import("./form.tsx"));

export interface Kind<I extends Item> {
  heading(item: I): string;
  Body: Component<{ item: I }>;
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
              <span classList={{ "card-option": Boolean(option.description) }}>
                <Visible text={option.label} />
                <Show when={option.description}>
                  {(description) => (
                    <small>
                      <Visible text={description()} />
                    </small>
                  )}
                </Show>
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
    heading: ({ sessionId, detail }) =>
      `${agentName(sessionId)} has ${detail.questions.length > 1 ? "questions" : "a question"}`,
    Body: Questions,
  },
  plan: { heading: () => "Review the plan", Body: Plan },
  form: {
    heading: ({ detail }) => `The MCP server “${visibleText(detail.server)}” asks`,
    Body: (props) => (
      <Suspense>
        <Form item={props.item} />
      </Suspense>
    ),
  },
  dialog: { heading: () => "The terminal is asking", Body: TerminalDialog },
  reply: { heading: () => "Your turn", Body: Reply },
  gate: { heading: gateHeading, Body: GateBody },
};
