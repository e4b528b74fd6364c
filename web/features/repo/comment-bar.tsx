import Check from "lucide-solid/icons/check";
import { createEffect, createSignal, For, type JSX, on, Show } from "solid-js";
import { counted } from "../../../shared/platform/counted.ts";
import { MAX_COMMENT_CHARACTERS, MAX_COMMENTS } from "../../../shared/repo/limits.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog, FormDialog } from "../../ui/dialog.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Visible } from "../../ui/visible.tsx";
import type { Anchor } from "./comments.ts";
import { useRepo } from "./context.ts";
import { submitOnCommandEnter, Toast } from "./parts.tsx";

function Quote(props: { anchor: Anchor }): JSX.Element {
  return (
    <span class="repo-quote literal">
      <small>
        <Visible text={props.anchor.path} />:{props.anchor.line}
      </small>
      <Visible text={props.anchor.quote.trim()} />
    </span>
  );
}

function CommentDialog(props: { anchor: Anchor }): JSX.Element {
  const { comments } = useRepo();
  const text = (): string => comments.textAt(props.anchor) ?? "";
  function close(): void {
    comments.write(props.anchor, text().trim());
    comments.edit();
  }
  function remove({ target }: MouseEvent): void {
    comments.write(props.anchor, "");
    (target as Element).closest("dialog")?.close();
  }
  return (
    <FormDialog title="Comment" action="Keep comment" onSubmit={async () => {}} onClose={close}>
      <Quote anchor={props.anchor} />
      <Show
        when={comments.hasRoomFor(props.anchor)}
        fallback={<ErrorNotice message={`One prompt holds ${MAX_COMMENTS} comments. Send them first.`} />}
      >
        <TextArea
          label="What should change?"
          autofocus
          maxLength={MAX_COMMENT_CHARACTERS}
          value={text()}
          onValue={(value) => comments.write(props.anchor, value)}
          onKeyDown={submitOnCommandEnter}
        />
      </Show>
      <Button variant="quiet" held={!text()} onClick={remove}>
        Delete comment
      </Button>
    </FormDialog>
  );
}

/** The comments that wait to be sent, from whichever tab they were made in. */
export function CommentBar(props: { tab: string }): JSX.Element {
  const { comments } = useRepo();
  const [listing, setListing] = createSignal(false);
  const [sent, setSent] = createSignal(false);
  createEffect(
    on(
      () => props.tab,
      () => setSent(false),
    ),
  );
  const send = createAction(() => comments.send().then(() => setSent(true)));
  return (
    <>
      <Show when={sent() && !comments.all().length}>
        <Toast icon={<Check />} onClose={() => setSent(false)}>
          Comments sent to the session.
        </Toast>
      </Show>
      <Show when={comments.all().length}>
        <div class="repo-foot">
          <ErrorNotice message={send.error()} />
          <div class="repo-actions">
            <Button onClick={() => setListing(true)}>{counted(comments.all().length, "comment")}</Button>
            <Button variant="primary" held={send.busy()} onClick={() => send.run()}>
              Send to session
            </Button>
          </div>
        </div>
      </Show>
      <Show when={listing()}>
        <Dialog title="Comments to send" onClose={() => setListing(false)}>
          <div class="stack">
            <For each={comments.all()} fallback={<p class="muted">There are none.</p>}>
              {(comment) => (
                <button type="button" class="repo-comment" onClick={() => comments.edit(comment)}>
                  <Quote anchor={comment} />
                  {comment.text}
                </button>
              )}
            </For>
          </div>
        </Dialog>
      </Show>
      <Show keyed when={comments.editing()}>
        {(anchor) => <CommentDialog anchor={anchor} />}
      </Show>
    </>
  );
}
