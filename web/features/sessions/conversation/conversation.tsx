import "./conversation.css";
import ArrowDown from "lucide-solid/icons/arrow-down";
import Lock from "lucide-solid/icons/lock";
import MessagesSquare from "lucide-solid/icons/messages-square";
import { type JSX, onMount, Show } from "solid-js";
import { may } from "../../../client/device.ts";
import { Button } from "../../../ui/button.tsx";
import { Empty } from "../../../ui/page.tsx";
import { Entries } from "./entries.tsx";
import { createReading } from "./reading.ts";
import { createScrolling } from "./scrolling.ts";

function Messages(props: { sessionId: string }): JSX.Element {
  const scrolling = createScrolling();
  const reading = createReading({ sessionId: props.sessionId }, scrolling);
  let scroller!: HTMLElement;
  let content!: HTMLDivElement;
  onMount(() => scrolling.attach(scroller, content));
  return (
    <>
      <h2 class="conversation-heading">Messages</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section ref={scroller} class="conversation-scroller" aria-label="Conversation" tabindex={0}>
        <div ref={content} class="conversation-entries">
          <Entries
            sessionId={props.sessionId}
            reading={reading}
            fallback={<Empty icon={<MessagesSquare />} title="Nothing has been said yet" />}
          />
        </div>
      </section>
      <Show when={reading.isKept()}>
        <small class="conversation-kept" role="status">
          As you last saw it
        </small>
      </Show>
      <Show when={!scrolling.atEnd()}>
        <Button aria-label="Go to the latest message" onClick={scrolling.toEnd}>
          <ArrowDown />
        </Button>
      </Show>
    </>
  );
}

/** A session as messages, following live. It fills its container, and scrolls inside it. */
export function Conversation(props: { sessionId: string; isCovered: boolean }): JSX.Element {
  return (
    <div class="conversation" inert={props.isCovered}>
      <Show
        keyed
        when={may("full") && props.sessionId}
        fallback={
          <Empty icon={<Lock />} title="This device cannot read conversations">
            <p>They hold what was read from your files, so they need the full role.</p>
          </Empty>
        }
      >
        {(sessionId) => <Messages sessionId={sessionId} />}
      </Show>
    </div>
  );
}
