import { For, Index, type JSX, Show } from "solid-js";
import type { ItemOf, Question } from "../../../shared/inbox/contract.ts";
import { createDraft } from "../../ui/draft.ts";
import { Choice } from "../../ui/fields.tsx";
import { Visible } from "../../ui/visible.tsx";
import { AnswerButton, Controls, canAnswer, canType, MessageField } from "./controls.tsx";

interface Reply {
  picked: string[];
  text?: string;
}

/** Where only one answer fits, picking and typing replace each other. */
function withPick({ multiple }: Question, reply: Reply, label: string, checked: boolean): Reply {
  if (!multiple) return { picked: [label] };
  return {
    ...reply,
    picked: checked ? [...reply.picked, label] : reply.picked.filter((one) => one !== label),
  };
}

function withText({ multiple }: Question, reply: Reply, text: string): Reply {
  return { picked: multiple ? reply.picked : [], text };
}

export function Questions(props: { item: ItemOf<"question"> }): JSX.Element {
  const [draft, setDraft] = createDraft<Record<number, Reply>>(`answers:${props.item.id}`, {});
  const drafted = (index: number): Reply => draft()[index] ?? { picked: [] };
  /** An ended card shows what was sent, never what was only picked here. */
  const shown = (index: number): Reply =>
    props.item.status === "pending"
      ? drafted(index)
      : (props.item.outcome?.answer.answers?.[index] ?? { picked: [] });
  const answers = (): Reply[] =>
    props.item.detail.questions.map((_, index) => ({
      picked: drafted(index).picked,
      text: (canType(props.item) && drafted(index).text?.trim()) || undefined,
    }));
  return (
    <>
      <Index each={props.item.detail.questions}>
        {(question, index) => {
          const update = (reply: Reply): void => setDraft({ ...draft(), [index]: reply });
          return (
            <fieldset class="question stack" disabled={!canAnswer(props.item)}>
              <legend>
                <small>
                  <Visible text={question().header} />
                  {question().multiple && " · pick any"}
                </small>
                <Visible text={question().question} />
              </legend>
              <div class="panel">
                <For each={question().options}>
                  {(option) => (
                    <Choice
                      type={question().multiple ? "checkbox" : "radio"}
                      name={`${props.item.id}:${index}`}
                      label={<Visible text={option.label} />}
                      hint={option.description && <Visible text={option.description} />}
                      checked={shown(index).picked.includes(option.label)}
                      onChecked={(on) => update(withPick(question(), drafted(index), option.label, on))}
                    />
                  )}
                </For>
              </div>
              <Show when={canType(props.item) || (props.item.outcome && shown(index).text)}>
                <MessageField
                  label="Your own answer"
                  rows={1}
                  value={shown(index).text ?? ""}
                  onValue={(text) => update(withText(question(), drafted(index), text))}
                />
              </Show>
            </fieldset>
          );
        }}
      </Index>
      <Controls>
        <div class="card-buttons">
          <AnswerButton answer={{ decision: "deny" }}>Decline</AnswerButton>
          <AnswerButton
            variant="primary"
            answer={{ answers: answers() }}
            incomplete={answers().some(({ picked, text }) => picked.length === 0 && !text)}
          >
            Send answer
          </AnswerButton>
        </div>
      </Controls>
    </>
  );
}
