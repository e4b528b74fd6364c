import { For, type JSX, Show } from "solid-js";
import type { Loop, TicketSummary } from "../../../shared/loop/contract.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { createQuery } from "../../client/query.ts";
import { createAction } from "../../ui/action.ts";
import { Button } from "../../ui/button.tsx";
import { Badge, ErrorNotice } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";
import { Fold } from "./fold.tsx";
import { Timeline } from "./timeline.tsx";

function EarlierTicket(props: { loop: Loop; name: string; canReopen: boolean }): JSX.Element {
  const { name } = props;
  const params = { id: props.loop.id };
  const history = createQuery(() => api("GET /api/loops/:id/history", { params, query: { ticket: name } }));
  const reopen = createAction(() =>
    api("POST /api/loops/:id/orders", { params, body: { type: "reopen", name } }),
  );
  return (
    <>
      <Show when={props.canReopen && may("full")}>
        <Button held={reopen.busy()} onClick={reopen.run}>
          Reopen
        </Button>
      </Show>
      <ErrorNotice message={reopen.error() ?? history.error()} />
      <Show when={history.value()}>
        {(known) => <Timeline loopId={params.id} ticket={name} label="Ticket" {...known()} />}
      </Show>
    </>
  );
}

export function EarlierTickets(props: { loop: Loop; tickets: TicketSummary[] }): JSX.Element {
  // By name, so that a row stays open when the list is loaded again.
  const names = (): string[] =>
    props.tickets.map(({ name }) => name).filter((name) => name !== props.loop.baton.ticket);
  const find = (name: string): TicketSummary | undefined => props.tickets.find((one) => one.name === name);
  return (
    <Show when={names().length}>
      <Section title="Earlier tickets">
        <div class="panel">
          <For each={names()}>
            {(name) => (
              <Fold
                summary={
                  <>
                    <span class="truncate">{name}</span>
                    <Badge tone="neutral">{find(name)?.isDone ? "Done" : "Unfinished"}</Badge>
                  </>
                }
              >
                <EarlierTicket loop={props.loop} name={name} canReopen={Boolean(find(name)?.canReopen)} />
              </Fold>
            )}
          </For>
        </div>
      </Section>
    </Show>
  );
}
