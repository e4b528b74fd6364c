import "./history.css";
import { createEffect, createSignal, For, type JSX, on, onCleanup, Show } from "solid-js";
import { MAX_HISTORY_ITEMS, MAX_SEARCH_CHARACTERS } from "../../../../shared/inbox/history/limits.ts";
import { api } from "../../../client/client.ts";
import type { Where } from "../../../client/machines.ts";
import { createQuery } from "../../../client/query.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { TextField } from "../../../ui/fields.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { Loading, Page } from "../../../ui/page.tsx";
import { OneMachine } from "../../machines/picker.tsx";
import { WaitingChart } from "./chart.tsx";
import { RequestRow } from "./request-row.tsx";

/** A pause in typing, after which the search is sent. */
const TYPING_MS = 150;

function History(props: { machine: Where }): JSX.Element {
  const { machine } = props;
  const [typed, setTyped] = createSignal("");
  let search = "";
  const list = createQuery(() => api("GET /api/history", { machine, query: { search } }));
  createEffect(
    on(
      typed,
      (text) => {
        const timer = setTimeout(() => {
          search = text;
          list.reload();
        }, TYPING_MS);
        onCleanup(() => clearTimeout(timer));
      },
      { defer: true },
    ),
  );
  const more = createAction(async () => {
    const [shown, asked] = [list.value(), search];
    const page = await api("GET /api/history", {
      machine,
      query: { search, before: shown?.next ?? undefined },
    });
    const stillWanted = shown && shown === list.value() && asked === search;
    if (stillWanted) list.set({ ...page, prompts: [...shown.prompts, ...page.prompts] });
  });
  return (
    <>
      <WaitingChart machine={machine} />
      <TextField
        label="Search"
        type="search"
        placeholder="A command, folder, answer or device"
        autocapitalize="off"
        maxlength={MAX_SEARCH_CHARACTERS}
        value={typed()}
        onValue={setTyped}
      />
      <ErrorNotice message={list.error() ?? more.error()} />
      <Show when={list.value()} fallback={list.error() ? null : <Loading />}>
        {(page) => (
          <>
            <ul class="panel history" aria-label="Past requests">
              <For
                each={page().prompts}
                fallback={
                  <li class="row muted">{typed() ? "Nothing matches." : "No request has ended yet."}</li>
                }
              >
                {(request) => <RequestRow request={request} />}
              </For>
            </ul>
            <Show when={page().next}>
              <Button held={more.busy()} onClick={more.run}>
                Show earlier requests
              </Button>
            </Show>
            <small>
              Requests are kept for {page().keptDays} days, up to {MAX_HISTORY_ITEMS.toLocaleString()} of
              them. To change the time, set <code>historyDays</code> in config.json.
            </small>
          </>
        )}
      </Show>
    </>
  );
}

export default function HistoryPage(): JSX.Element {
  return (
    <Page title="History" back={{ href: "/settings", label: "settings" }}>
      <OneMachine>{(machine) => <History machine={machine} />}</OneMachine>
    </Page>
  );
}
