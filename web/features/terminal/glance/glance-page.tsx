import { fitTiles } from "./wall.ts";
import "./glance.css";
import LayoutGrid from "lucide-solid/icons/layout-grid";
import WifiOff from "lucide-solid/icons/wifi-off";
import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { createStore } from "solid-js/store";
import type { Session } from "../../../../shared/sessions/contract.ts";
import { isStale } from "../../../client/machines.ts";
import { fresh, live, loaded, member } from "../../../client/store.ts";
import { Dialog } from "../../../ui/dialog.tsx";
import { Notice } from "../../../ui/notice.tsx";
import { Empty, Loading, Page } from "../../../ui/page.tsx";
import { summarise } from "../../sessions/describe.ts";
import { watchPictures } from "../pictures.ts";
import { describeStaleness } from "../status.tsx";
import { WatchedScreen } from "../watched-screen.tsx";
import { GateTile } from "./gate-tile.tsx";
import { Standing, Tile } from "./tile.tsx";
import { keepAwake } from "./wake-lock.ts";

function Enlarged(props: { session: Session; onClose(): void }): JSX.Element {
  return (
    <Dialog title={props.session.title} onClose={props.onClose}>
      <Standing session={props.session} />
      <Show when={props.session.pane}>
        <WatchedScreen sessionId={props.session.id} />
      </Show>
      <a class="button" href={`/sessions/${props.session.id}`}>
        Open the session
      </a>
    </Dialog>
  );
}

/** A wall of all sessions. Gates and waiting ones come first, and the rest keep their places. */
export default function GlancePage(): JSX.Element {
  const [inView, setInView] = createStore<Record<string, boolean>>({});
  const [enlargedId, setEnlargedId] = createSignal<string | null>(null);
  const enlarged = (): Session | undefined => member("sessions", enlargedId());
  const sessions = createMemo(() =>
    live.sessions
      .filter(({ state }) => state !== "ended")
      .sort((a, b) => Number(b.state === "waiting") - Number(a.state === "waiting")),
  );
  const gated = createMemo(() => live.loops.filter(({ itemId }) => itemId));
  const count = (): number => gated().length + sessions().length;
  // A machine that is away sends no picture, and the page would go on saying that it connects.
  const hasPicture = (session: Session): boolean =>
    Boolean(session.pane) && session.state !== "ended" && !isStale(session);
  const watched = createMemo(() =>
    enlarged() ? [] : live.sessions.filter(hasPicture).flatMap(({ id }) => (inView[id] ? id : [])),
  );
  const pictures = watchPictures(watched);
  const dimWarning = keepAwake();

  return (
    <div class="glance">
      <Page title="Glance" actions={loaded() && <p class="muted">{summarise(live.sessions)}</p>}>
        <Show when={dimWarning()}>{(warning) => <small role="status">{warning()}</small>}</Show>
        <Show when={fresh() && pictures.staleSince()}>
          {(since) => (
            <div class="glance-stale loading" role="status">
              <Notice tone="waiting" icon={<WifiOff />}>
                {describeStaleness(since())}
              </Notice>
            </div>
          )}
        </Show>
        <Show when={loaded()} fallback={<Loading />}>
          <Show when={count()} fallback={<Empty icon={<LayoutGrid />} title="Nothing to watch" />}>
            <ul class="wall" ref={(wall) => fitTiles(wall, count)}>
              <For each={gated()}>{(loop) => <GateTile loop={loop} />}</For>
              <For each={sessions()}>
                {(session) => (
                  <Tile
                    session={session}
                    picture={pictures.of(session.id)}
                    onInView={(is) => setInView(session.id, is)}
                    onOpen={() => setEnlargedId(session.id)}
                  />
                )}
              </For>
            </ul>
          </Show>
        </Show>
      </Page>
      <Show when={enlarged()}>
        {(session) => <Enlarged session={session()} onClose={() => setEnlargedId(null)} />}
      </Show>
    </div>
  );
}
