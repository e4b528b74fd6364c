import Info from "lucide-solid/icons/info";
import { createSignal, type JSX, Show } from "solid-js";
import type { Loop, Order } from "../../../shared/loop/contract.ts";
import { MAX_DOCUMENT_CHARACTERS } from "../../../shared/loop/limits.ts";
import { api } from "../../client/client.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { FormDialog } from "../../ui/dialog.tsx";
import { createDraft } from "../../ui/draft.ts";
import { TextArea } from "../../ui/fields.tsx";
import { ErrorNotice, Notice } from "../../ui/notice.tsx";

export function Orders(props: { loop: Loop }): JSX.Element {
  const { loop } = props;
  const [asking, setAsking] = createSignal<"start" | "stop">();
  const [ticket, setTicket] = createDraft(`ticket:${loop.id}`, "");
  const give = (body: Order): Promise<unknown> =>
    api("POST /api/loops/:id/orders", { params: { id: loop.id }, body });
  const order = createAction(give);
  const isUnderWay = (): boolean => loop.baton.owner !== "human" || Boolean(loop.baton.gate);
  const isStopped = (): boolean => !isUnderWay() && Boolean(loop.baton.ticket) && loop.baton.state !== "done";
  const toggle = (): "resume" | "pause" => (isStopped() || loop.baton.paused ? "resume" : "pause");
  async function start(): Promise<void> {
    await give({ type: "start", ticket: ticket() });
    setTicket("");
  }
  return (
    <>
      <div class="loop-orders">
        <Show when={isUnderWay() || isStopped()}>
          <Button held={order.busy()} onClick={() => order.run({ type: toggle() })}>
            {toggle() === "resume" ? "Resume" : "Pause"}
          </Button>
        </Show>
        <Show when={loop.activity?.kind === "resting"}>
          <Button held={order.busy()} onClick={() => order.run({ type: "resume" })}>
            Run now
          </Button>
        </Show>
        <Button
          variant={isUnderWay() ? undefined : "primary"}
          onClick={() => setAsking(isUnderWay() ? "stop" : "start")}
        >
          {isUnderWay() ? "Stop…" : "New ticket…"}
        </Button>
      </div>
      <ErrorNotice message={order.error()} />
      <Show when={asking() === "start"}>
        <FormDialog title="New ticket" action="Start" onSubmit={start} onClose={() => setAsking()}>
          <Show when={isStopped()}>
            <Notice tone="waiting" icon={<Info />}>
              {loop.baton.ticket} is not finished. It moves to Earlier tickets, where you can reopen it.
            </Notice>
          </Show>
          <TextArea
            label="What should be done? The first line names the ticket."
            required
            rows={6}
            maxLength={MAX_DOCUMENT_CHARACTERS}
            value={ticket()}
            onValue={setTicket}
          />
        </FormDialog>
      </Show>
      <Show when={asking() === "stop"}>
        <FormDialog
          danger
          title="Stop the loop?"
          action="Stop the loop"
          onSubmit={() => give({ type: "stop" })}
          onClose={() => setAsking()}
        >
          <p>A running role is ended, and an open gate is dropped. Resume starts that run again.</p>
        </FormDialog>
      </Show>
    </>
  );
}
