import "./gate.css";
import ChevronRight from "lucide-solid/icons/chevron-right";
import Lightbulb from "lucide-solid/icons/lightbulb";
import { For, type JSX, Show } from "solid-js";
import type { Answer, ItemOf } from "../../../shared/inbox/contract.ts";
import { CHECK_STEPS } from "../../../shared/loop/describe.ts";
import { takesNote } from "../../../shared/loop/gates.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { createDraft } from "../../ui/draft.ts";
import { Notice } from "../../ui/notice.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { Code, Visible } from "../../ui/visible.tsx";
import { folderName } from "../sessions/describe.ts";
import { AnswerButton, Controls, canType, MessageField } from "./controls.tsx";
import { AttachmentPicker, createAttachments } from "./gate-files.tsx";

type GateItem = ItemOf<"gate">;

const HEADINGS = {
  decision: "Your decision",
  device: "Check it on the device",
  round_limit: "Out of rounds",
  blocked: "The loop is blocked",
};

export function gateHeading({ detail }: GateItem): string {
  return HEADINGS[detail.gate.kind];
}

function Options(props: { item: GateItem }): JSX.Element {
  const [note, setNote] = createDraft(`message:${props.item.id}`, "");
  const attachments = createAttachments(props.item);
  const { gate } = props.item.detail;
  const { kind, options } = gate;
  const mayAddNote = (): boolean => canType(props.item) && takesNote(gate);
  function answer(option: string): Answer {
    if (!mayAddNote()) return { option };
    const files = attachments.list().map(({ file }) => file);
    return { option, message: note().trim() || undefined, files: files.length ? files : undefined };
  }
  return (
    <Controls>
      <Show when={mayAddNote()}>
        <MessageField
          label={kind === "device" ? "What you found" : "Note for the next run"}
          value={note()}
          onValue={setNote}
        />
        <AttachmentPicker attachments={attachments} />
      </Show>
      <div class="gate-options" data-kind={kind}>
        <For each={options}>
          {({ label, cost }) => (
            <AnswerButton answer={answer(label)} incomplete={attachments.add.busy()}>
              <span>
                <Visible text={label} />
              </span>
              <small>
                <Visible text={cost} />
              </small>
            </AnswerButton>
          )}
        </For>
      </div>
    </Controls>
  );
}

export function GateBody(props: { item: GateItem }): JSX.Element {
  // A gate that changes is a new item.
  const { loopId, repo, ticket, round, gate } = props.item.detail;
  const { check } = gate;
  return (
    <>
      <a class="gate-origin" href={`/loops/${loopId}`}>
        <strong class="truncate">{folderName(repo)}</strong>
        <span class="truncate">{ticket && `round ${round} of ${ticket}`}</span>
        <ChevronRight />
      </a>
      <p class="gate-question">
        {gate.kind === "blocked" ? (
          <Sentence text={visibleText(gate.question)} />
        ) : (
          <Visible text={gate.question} />
        )}
      </p>
      {check && (
        <dl class="gate-check">
          {CHECK_STEPS.map(([step, name]) => (
            <div>
              <dt>{name}</dt>
              <dd>
                <Visible text={check[step]} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {gate.evidence && <Code text={gate.evidence} />}
      {gate.recommendation && (
        <Notice tone="neutral" icon={<Lightbulb />}>
          <strong>Recommended: </strong>
          <Visible text={gate.recommendation} />
        </Notice>
      )}
      <Options item={props.item} />
    </>
  );
}
