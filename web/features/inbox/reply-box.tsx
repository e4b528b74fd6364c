import { type JSX, onMount, Show, useContext } from "solid-js";
import { api } from "../../client/client.ts";
import { member } from "../../client/store.ts";
import { WhatWouldEnd } from "../sessions/continue-here.tsx";
import { agentName } from "../sessions/describe.ts";
import { type Draft, PromptBox } from "../terminal/prompt-box.tsx";
import { type Answering, AnsweringContext } from "./controls.tsx";

/** It has the session's own draft, so words that could not be sent here are in the session's box too. */
export default function ReplyBox(props: { itemId: string; sessionId: string }): JSX.Element {
  const { itemId: id, sessionId } = props;
  const { unchecked } = useContext(AnsweringContext) as Answering;
  async function send({ text }: Draft): Promise<unknown> {
    const body = { message: text, shown: await unchecked()?.digest() };
    return api("POST /api/inbox/:id/answer", { params: { id }, body });
  }
  let root!: HTMLDivElement;
  // A card that was opened by itself, as from its notification, is there to be answered.
  onMount(() => root.closest(".lone-card")?.querySelector("textarea")?.focus());
  return (
    <div ref={root} class="reply-box stack">
      <Show when={member("sessions", sessionId)?.takesPrompts === false}>
        <WhatWouldEnd sessionId={sessionId} />
      </Show>
      <PromptBox
        sessionId={sessionId}
        send={send}
        label="Your answer"
        placeholder={`Answer ${agentName(sessionId, "the agent")}`}
      />
    </div>
  );
}
