import SquareTerminal from "lucide-solid/icons/square-terminal";
import {
  createContext,
  createEffect,
  createMemo,
  type JSX,
  Match,
  on,
  type ParentProps,
  Show,
  Switch,
  useContext,
} from "solid-js";
import type { Answer } from "../../../shared/inbox/contract.ts";
import { isSummary } from "../../../shared/inbox/is-summary.ts";
import { roleNeeded } from "../../../shared/inbox/role-needed.ts";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { MAX_MESSAGE_CHARACTERS } from "../../../shared/platform/limits.ts";
import { device, may } from "../../client/device.ts";
import { isStale } from "../../client/machines.ts";
import type { Action } from "../../ui/action.ts";
import { Button, type ButtonProps } from "../../ui/button.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { ErrorNotice, Notice } from "../../ui/notice.tsx";
import { AwayNotice } from "../machines/tag.tsx";
import { type Arming, createArming } from "./arming.ts";
import type { Dropped } from "./follow-item.ts";
import type { Unchecked } from "./pushed-card.ts";

export interface Answering {
  item(): LiveItem;
  send: Action<[Answer]>;
  unchecked(): Unchecked | undefined;
  dropped(): Dropped | undefined;
}

export const AnsweringContext = createContext<Answering>();
const ArmingContext = createContext<Arming>();

export function canAnswer(item: LiveItem): boolean {
  return item.status === "pending" && item.path !== "none" && !isStale(item) && may("approve");
}

export function canType(item: LiveItem): boolean {
  return canAnswer(item) && item.path === "direct" && may("full");
}

/** Nobody agrees to what has not loaded yet, and a head that only a link vouches for takes no answer. */
function mayGive(item: LiveItem, answer: Answer, unchecked?: Unchecked): boolean {
  return isSummary(item) ? answer.decision === "deny" && !unchecked : may(roleNeeded(item, answer));
}

/** Holds a card's buttons, and shows them only while this device can answer. */
export function Controls(props: ParentProps): JSX.Element {
  const { item, send, dropped } = useContext(AnsweringContext) as Answering;
  let element!: HTMLDivElement;
  const arming = createArming(() => element);
  // Each way of answering has buttons of its own.
  const way = createMemo(() => canAnswer(item()) && item().path);
  createEffect(on(way, arming.disarm));
  return (
    <div ref={element} class="card-controls stack" data-item={item().id}>
      <Switch>
        <Match when={canAnswer(item())}>
          <ArmingContext.Provider value={arming}>{props.children}</ArmingContext.Provider>
          <ErrorNotice message={send.error()} />
        </Match>
        <Match when={item().status === "pending" && isStale(item())}>
          <Show when={!dropped()}>
            <AwayNotice of={item().id}>This can be answered when it is back, if it still waits.</AwayNotice>
          </Show>
        </Match>
        <Match when={item().status === "pending" && item().path === "none"}>
          <Notice tone="neutral" icon={<SquareTerminal />}>
            This one cannot be answered from here. Open the terminal, or run <code>pocketdeck attach</code>.
          </Notice>
        </Match>
        <Match when={item().status === "pending" && device()}>
          <small>This device can only view. Answer on another, or in the terminal.</small>
        </Match>
      </Switch>
    </div>
  );
}

interface AnswerButtonProps extends ParentProps {
  answer: Answer;
  variant?: ButtonProps["variant"];
  incomplete?: boolean;
}

export function AnswerButton(props: AnswerButtonProps): JSX.Element {
  const { item, send, unchecked } = useContext(AnsweringContext) as Answering;
  const { armed, check } = useContext(ArmingContext) as Arming;
  let pressedEarly = false;
  return (
    <Button
      variant={props.variant}
      data-answer={props.answer.answers ? "allow" : props.answer.decision}
      held={!armed() || send.busy() || props.incomplete || !mayGive(item(), props.answer, unchecked())}
      onPointerDown={() => {
        check();
        pressedEarly = !armed();
      }}
      onClick={({ detail: presses }) => {
        // A finger that came down too early does not count by lifting late. A key has no presses.
        if (presses === 0 || !pressedEarly) send.run(props.answer);
      }}
    >
      {props.children}
    </Button>
  );
}

export function MessageField(props: Parameters<typeof TextArea>[0]): JSX.Element {
  return <TextArea maxLength={MAX_MESSAGE_CHARACTERS} {...props} />;
}
