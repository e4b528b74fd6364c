import "./shell.css";
import { useLocation, useNavigate } from "@solidjs/router";
import { createEffect, ErrorBoundary, type JSX, lazy, type ParentProps, Show, Suspense } from "solid-js";
import { keepLink } from "../../client/connection.ts";
import { device } from "../../client/device.ts";
import { fresh } from "../../client/store.ts";
import { hasUnstoredDraft, sweepDrafts } from "../../ui/draft.ts";
import { onEvent, onResume } from "../../ui/events.ts";
import { isDesktop } from "../../ui/platform.ts";
import { isMedium } from "../../ui/width.tsx";
import { Tabs } from "../tabs/bar.tsx";
import { showAttention, showInboxOnResume } from "./attention.ts";
import { Crashed } from "./home.tsx";
import { LinkBanner } from "./link-banner.tsx";

const DeckHost = lazy(() => import("../deck/host.tsx"));
const PairPage = lazy(() => import("../../features/access/devices/pair-page.tsx"));

/** An unpaired device gets the pairing page at any address, and is still at that address afterwards. */
export function App(props: ParentProps): JSX.Element {
  const location = useLocation();
  const navigate = useNavigate();
  if (navigator.serviceWorker) {
    onEvent<MessageEvent>(navigator.serviceWorker, "message", ({ data }) => navigate(data.navigate));
  }
  createEffect(() => device() === null && sweepDrafts(0));
  showAttention();
  return (
    <ErrorBoundary fallback={(error) => <Crashed error={error} />}>
      <Show when={device() !== null && !/^\/pair\/?$/.test(location.pathname)} fallback={<PairPage />}>
        <Shell>{props.children}</Shell>
      </Show>
    </ErrorBoundary>
  );
}

function Shell(props: ParentProps): JSX.Element {
  const checkPush = (): void =>
    void import("../../features/inbox/push/subscription.ts")
      .then((push) => push.checkSubscription())
      .catch(() => {});
  const location = useLocation();
  // A phone that a notification has opened loads the card and nothing else.
  const hasDeck = (): boolean => isDesktop() || isMedium() || !/^\/(inbox|$)/.test(location.pathname);
  keepLink();
  showInboxOnResume();
  checkPush();
  onResume(checkPush);
  return (
    <div class="shell" classList={{ stale: !fresh() }}>
      <Tabs />
      <main>
        <LinkBanner />
        {/* iOS has no `beforeunload`, so this cannot wait until the person leaves. */}
        <Show when={hasUnstoredDraft()}>
          <p class="link-banner" role="alert">
            This device has no room to keep what you typed. Send or save it before you leave the app.
          </p>
        </Show>
        <Suspense>{props.children}</Suspense>
        <Suspense>
          <Show when={hasDeck()}>
            <DeckHost />
          </Show>
        </Suspense>
      </main>
    </div>
  );
}
