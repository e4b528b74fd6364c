import "./card.css";
import Check from "lucide-solid/icons/check";
import Info from "lucide-solid/icons/info";
import { createEffect, createMemo, createSignal, type JSX, onCleanup, Show } from "solid-js";
import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import { isSummary } from "../../../shared/inbox/is-summary.ts";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { machineOf } from "../../../shared/machines/ids.ts";
import { device, may } from "../../client/device.ts";
import { isStale, machineInWords } from "../../client/machines.ts";
import { member } from "../../client/store.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Elapsed } from "../../ui/elapsed.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Visible } from "../../ui/visible.tsx";
import { MachineTag } from "../machines/tag.tsx";
import { AgentMark } from "../sessions/agent-mark.tsx";
import { agentName, folderName } from "../sessions/describe.ts";
import { TodoProgress } from "../todos/progress.tsx";
import { AnsweringContext } from "./controls.tsx";
import { DroppedAnswer } from "./dropped-answer.tsx";
import { type FollowedItem, isSettled } from "./follow-item.ts";
import { KINDS, type Kind } from "./kinds.tsx";
import { LeadUp } from "./lead-up.tsx";
import { MissingDetail } from "./missing-detail.tsx";
import { describeEnding } from "./outcome.ts";
import type { Unchecked } from "./pushed-card.ts";

/** Long enough to read what became of an item before it leaves a list. */
const LINGER_MS = 5000;

const WITH_LEAD_UP: Item["kind"][] = ["permission", "question", "plan", "form"];

interface CardProps extends Pick<FollowedItem, "answer" | "droppedAnswer" | "loadDetail"> {
  /** The same item for the card's whole life. */
  item: LiveItem;
  unchecked?: Unchecked;
  /** Called when the card has nothing more to say. */
  onDone?(): void;
}

export function Card(props: CardProps): JSX.Element {
  const { heading, Body } = KINDS[props.item.kind] as Kind<Item>;
  const whole = (): Item | undefined => (isSummary(props.item) ? undefined : props.item);
  const [tried, setTried] = createSignal<Answer>();
  const send = createAction((answer: Answer) => {
    setTried(answer);
    return props.answer(answer);
  });
  const ending = createMemo(() =>
    describeEnding(props.item, agentName(props.item.sessionId), device()?.id, tried()),
  );
  // An answer that went astray stays on screen until the person has seen that.
  const needsReading = (): boolean => ending()?.tone === "waiting";

  createEffect(() => {
    if (!isSettled(props.item) || needsReading() || props.droppedAnswer()) return;
    const timer = setTimeout(() => props.onDone?.(), LINGER_MS);
    onCleanup(() => clearTimeout(timer));
  });

  return (
    <article
      class="card stack"
      classList={{ ended: Boolean(ending()), stale: isStale(props.item) }}
      aria-label={props.item.title}
    >
      <header>
        <div class="card-origin">
          <Show
            when={props.unchecked ? props.unchecked.session : member("sessions", props.item.sessionId)}
            fallback={<span>{props.item.kind === "gate" ? "Loop" : "Agent"}</span>}
          >
            {(session) => (
              <a class="truncate" href={`/sessions/${props.item.sessionId}`}>
                <strong>{folderName(session().cwd)}</strong>
                {session().title !== folderName(session().cwd) && ` · ${session().title}`}
              </a>
            )}
          </Show>
          <AgentMark session={member("sessions", props.item.sessionId)} />
          <MachineTag of={props.item.id} />
          <Show when={props.unchecked} fallback={<Elapsed since={props.item.createdAt} />}>
            <span class="card-unchecked">Still being checked…</span>
          </Show>
        </div>
        <Show when={!ending()}>
          <TodoProgress sessionId={props.item.sessionId} />
        </Show>
        <div class="card-title">
          <h2>{isSummary(props.item) ? props.item.title : heading(props.item)}</h2>
          {!isSummary(props.item) && props.item.kind === "permission" && (
            <code>
              <Visible text={props.item.detail.tool} />
            </code>
          )}
        </div>
      </header>
      <Show when={may("full") && WITH_LEAD_UP.includes(props.item.kind) && !ending()}>
        <LeadUp itemId={props.item.id} agent={agentName(props.item.sessionId, "Agent")} />
      </Show>
      <AnsweringContext.Provider
        value={{
          item: () => props.item,
          send,
          unchecked: () => props.unchecked,
          dropped: props.droppedAnswer,
        }}
      >
        <Show when={whole()}>{(item) => <Body item={item()} />}</Show>
        <Show when={isSummary(props.item) && props.item}>
          {(summary) => <MissingDetail item={summary()} load={props.loadDetail} />}
        </Show>
      </AnsweringContext.Provider>
      <div class="card-outcome" role="status">
        <Show when={!ending() && props.droppedAnswer()}>
          {(fate) => <DroppedAnswer fate={fate()} machine={machineInWords(machineOf(props.item.id))} />}
        </Show>
        <Show when={ending()}>
          {(end) => (
            <Notice tone={end().tone} icon={end().tone === "good" ? <Check /> : <Info />}>
              <strong>{end().title}</strong>
              <p>{end().detail}</p>
            </Notice>
          )}
        </Show>
      </div>
      <Show when={(needsReading() || (ending() && props.droppedAnswer())) && props.onDone}>
        <Button onClick={props.onDone}>Dismiss</Button>
      </Show>
    </article>
  );
}
