import "./loop.css";
import { useParams } from "@solidjs/router";
import Info from "lucide-solid/icons/info";
import Repeat from "lucide-solid/icons/repeat";
import { createMemo, createSignal, type JSX, Show } from "solid-js";
import type { Loop } from "../../../shared/loop/contract.ts";
import { PAGE_REFRESH_MS } from "../../../shared/loop/limits.ts";
import { api } from "../../client/client.ts";
import { may } from "../../client/device.ts";
import { isStale, ownerName } from "../../client/machines.ts";
import { createQuery } from "../../client/query.ts";
import { live, loaded, member } from "../../client/store.ts";
import { Button } from "../../ui/button.tsx";
import { ErrorNotice, Notice } from "../../ui/notice.tsx";
import { Empty, Loading, Page, Section } from "../../ui/page.tsx";
import { CardList } from "../inbox/card-list.tsx";
import { AwayNotice } from "../machines/tag.tsx";
import { projectName } from "../sessions/describe.ts";
import { BatonPanel } from "./baton-panel.tsx";
import { ConfigDialog } from "./config-dialog.tsx";
import { EarlierTickets } from "./earlier-tickets.tsx";
import { Findings } from "./findings.tsx";
import { Players } from "./players.tsx";
import { RunOutput } from "./run-output.tsx";
import { Timeline } from "./timeline.tsx";
import { UsageChart } from "./usage-chart.tsx";

function LoopView(props: { loop: Loop }): JSX.Element {
  const { loop } = props;
  const runId = (): string | undefined =>
    loop.activity?.kind === "running" ? loop.activity.runId : undefined;
  const moment = createMemo(() => JSON.stringify([loop.baton, loop.activity]));
  const history = createQuery(() => {
    // Read here, so that each move of the loop loads its history again.
    moment();
    return api("GET /api/loops/:id/history", { params: { id: loop.id }, query: {} });
  }, PAGE_REFRESH_MS);
  return (
    <div class="loop-columns">
      <div class="stack">
        <BatonPanel loop={loop} />
        <CardList items={live.inbox.filter(({ id }) => id === loop.itemId)} />
        <Show when={history.value()?.hasTestCommand === false}>
          <Notice tone="neutral" icon={<Info />}>
            No test command is set, so the implementer cannot run your tests. Add one in the config.
          </Notice>
        </Show>
        <Findings loop={loop} />
        <Show when={runId()} keyed>
          {(id) => (
            <Section title="Live output">
              <RunOutput runId={id} />
            </Section>
          )}
        </Show>
      </div>
      <div class="stack">
        <ErrorNotice message={history.error()} />
        <Show when={history.value()}>
          {(known) => (
            <>
              <Show when={loop.baton.ticket} keyed>
                {(ticket) => (
                  <Section title="Rounds">
                    <Timeline loopId={loop.id} ticket={ticket} label={ticket} {...known()} />
                  </Section>
                )}
              </Show>
              <EarlierTickets loop={loop} tickets={known().tickets} />
            </>
          )}
        </Show>
      </div>
      <Show when={history.value()}>
        {(known) => (
          <div class="stack">
            <Players loop={loop} players={known().players} onChange={history.reload} />
            <Section
              title={
                known().implementerUsage
                  ? `${known().players.design.label} in all loops`
                  : "Usage of all loops"
              }
            >
              <UsageChart usage={known().usage} />
            </Section>
            <Show when={known().implementerUsage}>
              {(usage) => (
                <Section title={`${known().players.impl.label} in all loops`}>
                  <UsageChart usage={usage()} />
                </Section>
              )}
            </Show>
          </div>
        )}
      </Show>
    </div>
  );
}

export default function LoopPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const loop = createMemo(() => member("loops", params.id));
  const [isConfiguring, setConfiguring] = createSignal(false);
  return (
    <Page
      wide
      title={projectName({ id: params.id, cwd: loop()?.repo ?? "Loop" })}
      back={{ href: "/loops", label: "the loops" }}
      actions={
        <Show when={loop() && may("full")}>
          <Button onClick={() => setConfiguring(true)}>Config…</Button>
        </Show>
      }
    >
      <Show when={isStale({ id: params.id })}>
        <AwayNotice of={params.id}>The loop may have gone on since.</AwayNotice>
      </Show>
      <Show when={loaded()} fallback={<Loading />}>
        <Show
          keyed
          when={loop()}
          fallback={
            <Show when={!isStale({ id: params.id })}>
              <Empty icon={<Repeat />} title="This loop is gone">
                <p>{ownerName(params.id) ?? "Your Mac"} has no record of it.</p>
              </Empty>
            </Show>
          }
        >
          {(known) => <LoopView loop={known} />}
        </Show>
      </Show>
      <Show when={isConfiguring() && loop()} keyed>
        {(known) => <ConfigDialog loop={known} onClose={() => setConfiguring(false)} />}
      </Show>
    </Page>
  );
}
