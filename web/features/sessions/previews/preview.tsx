import "./preview.css";
import AppWindow from "lucide-solid/icons/app-window";
import ExternalLink from "lucide-solid/icons/external-link";
import RotateCw from "lucide-solid/icons/rotate-cw";
import X from "lucide-solid/icons/x";
import { createSignal, For, type JSX, onCleanup, onMount, Show } from "solid-js";
import type { OfferedPort } from "../../../../shared/sessions/previews/contract.ts";
import { PORTS_REFRESH_MS } from "../../../../shared/sessions/previews/limits.ts";
import { api } from "../../../client/client.ts";
import { ApiError } from "../../../client/http.ts";
import { createQuery } from "../../../client/query.ts";
import { createAction } from "../../../ui/action.ts";
import { Button } from "../../../ui/button.tsx";
import { ErrorNotice } from "../../../ui/notice.tsx";
import { Empty, Loading } from "../../../ui/page.tsx";

// All but taking this window elsewhere. `allow-same-origin` leaves the page its own origin, not ours.
const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads";

/** By session, so that a look at another view does not close the preview. */
const lastShown = new Map<string, number>();

function Offers(props: { ports: OfferedPort[]; opening?: number; onOpen(port: number): void }): JSX.Element {
  return (
    <Empty icon={<AppWindow />} title={props.ports.length ? "See it running" : "No dev server is running"}>
      <p>
        {props.ports.length
          ? "It opens for this device only. To comment, write a note or attach a screenshot as a prompt."
          : "Ask for one to be started. Its port shows here as soon as it listens."}
      </p>
      <For each={props.ports.map(({ port }) => port)}>
        {(port) => (
          <div class="preview-offer">
            <Button variant="primary" held={props.opening !== undefined} onClick={() => props.onOpen(port)}>
              {props.opening === port ? "Opening" : "Open"} localhost:{port}
            </Button>
            <small class="truncate">{props.ports.find((offer) => offer.port === port)?.command}</small>
          </div>
        )}
      </For>
      <p class="preview-wait" role="status">
        {props.opening !== undefined && "A new address can take half a minute."}
      </p>
    </Empty>
  );
}

/** A session's dev server in a frame, or the ports to choose from. */
export function Preview(props: { sessionId: string }): JSX.Element {
  const params = { id: props.sessionId };
  const offers = createQuery(
    async () => (await api("GET /api/sessions/:id/previews", { params })).ports,
    PORTS_REFRESH_MS,
  );
  const [opening, setOpening] = createSignal<number>();
  const [frame, setFrame] = createSignal<{ port: number; url: string }>();
  const [tabUrl, setTabUrl] = createSignal<string>();
  const hasEnded = (): boolean => offers.value()?.find(({ port }) => port === frame()?.port)?.open === false;
  let isGone = false;

  function link(port: number): Promise<{ url: string }> {
    return api("POST /api/sessions/:id/previews", { params, body: { port } }).catch((error: unknown) => {
      if (error instanceof ApiError && error.code === "preview_starting" && !isGone) return link(port);
      throw error;
    });
  }

  async function show(port: number): Promise<void> {
    setOpening(port);
    lastShown.delete(params.id);
    const { url } = await link(port).finally(() => setOpening());
    lastShown.set(params.id, port);
    // A list that is still on its way was made before this link.
    offers.set(
      (offers.value() ?? []).map((offer) => (offer.port === port ? { ...offer, open: true } : offer)),
    );
    setFrame({ port, url });
  }

  async function openTab(port: number): Promise<void> {
    const { url } = await link(port);
    // After a slow reply the tap no longer counts, and the browser would block the tab.
    if (navigator.userActivation?.isActive) open(url, "_blank", "noopener");
    else setTabUrl(url);
  }

  async function close(): Promise<void> {
    await api("DELETE /api/sessions/:id/previews", { params });
    lastShown.delete(params.id);
    setFrame();
    setTabUrl();
  }

  const action = createAction((work: () => Promise<void>) => work());
  const run = (work: (port: number) => Promise<void>, port: number): void =>
    void action.run(() => work(port));

  onMount(() => {
    const port = lastShown.get(params.id);
    if (port) run(show, port);
  });
  onCleanup(() => {
    isGone = true;
  });

  return (
    <section class="preview" aria-label="Preview">
      <ErrorNotice message={action.error() ?? offers.error()} />
      <Show
        keyed
        when={!hasEnded() && frame()}
        fallback={
          <Show when={offers.value()} fallback={offers.error() ? undefined : <Loading />}>
            {(ports) => <Offers ports={ports()} opening={opening()} onOpen={(port) => run(show, port)} />}
          </Show>
        }
      >
        {({ port, url }) => (
          <>
            <div class="preview-bar dense">
              <span class="truncate">localhost:{port}</span>
              <Show when={tabUrl()}>
                <a
                  href={tabUrl()}
                  target="_blank"
                  rel="noopener"
                  onClick={() => setTimeout(() => setTabUrl())}
                >
                  Go to the tab
                </a>
              </Show>
              <Button variant="icon" aria-label="Reload" title="Reload" onClick={() => run(show, port)}>
                <RotateCw />
              </Button>
              <Button
                variant="icon"
                aria-label="Open in a tab"
                title="Open in a tab"
                onClick={() => run(openTab, port)}
              >
                <ExternalLink />
              </Button>
              <Button
                variant="icon"
                aria-label="End the preview"
                title="End the preview"
                onClick={() => run(close, port)}
              >
                <X />
              </Button>
            </div>
            <iframe title={`localhost:${port}`} src={url} sandbox={SANDBOX} />
          </>
        )}
      </Show>
    </section>
  );
}
