import { For, type JSX, Show } from "solid-js";
import type { Loop } from "../../../shared/loop/contract.ts";
import { describeLoop, type Standing } from "../../../shared/loop/describe.ts";
import { OWNER_NAMES } from "../../../shared/loop/stages.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { may } from "../../client/device.ts";
import { Elapsed } from "../../ui/elapsed.tsx";
import { Badge } from "../../ui/notice.tsx";
import { Sentence } from "../../ui/sentence.tsx";
import { formatMoment } from "./moment.ts";
import { Orders } from "./orders.tsx";

/** Who holds the baton, why, and what a person can do about it. */
export function BatonPanel(props: { loop: Loop }): JSX.Element {
  const { loop } = props;
  const standing = (): Standing => describeLoop(loop);
  const since = (): number | undefined =>
    loop.activity?.kind === "resting" ? undefined : loop.activity?.since;
  return (
    <section class="panel padded stack" aria-label="The baton">
      <ul class="loop-holders" data-tone={standing().tone}>
        <For each={Object.entries(OWNER_NAMES)}>
          {([owner, name]) => <li aria-current={owner === loop.baton.owner}>{name}</li>}
        </For>
      </ul>
      <div class="loop-standing">
        <Badge tone={standing().tone}>{standing().label}</Badge>
        <Show when={since()}>{(start) => <Elapsed since={start()} />}</Show>
        <Show when={loop.baton.reviews}>
          <small>
            Overturned {loop.baton.overturns} of {loop.baton.reviews}
          </small>
        </Show>
      </div>
      <p role="status">
        <Show when={!loop.itemId} fallback="Nothing runs until you have answered.">
          <Sentence text={visibleText(standing().detail)} />
        </Show>
        {loop.activity?.kind === "resting" && ` It resumes ${formatMoment(loop.activity.until)}.`}
      </p>
      <For each={loop.baton.notes}>
        {(note) => (
          <small class="loop-finding">
            Your note for {loop.activity?.kind === "running" ? "this" : "the next"} run: {visibleText(note)}
          </small>
        )}
      </For>
      <Show when={may("full") && !loop.problem}>
        <Orders loop={loop} />
      </Show>
    </section>
  );
}
