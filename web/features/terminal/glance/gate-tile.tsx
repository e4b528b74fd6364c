import { type JSX, Show } from "solid-js";
import type { Loop } from "../../../../shared/loop/contract.ts";
import { describeLoop } from "../../../../shared/loop/describe.ts";
import { visibleText } from "../../../../shared/platform/visible-text.ts";
import { isStale } from "../../../client/machines.ts";
import { member } from "../../../client/store.ts";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { Sentence } from "../../../ui/sentence.tsx";
import { projectName, STALE } from "../../sessions/describe.ts";

/** On the glance: a loop that waits for a person. A tap leads to its card. */
export function GateTile(props: { loop: Loop }): JSX.Element {
  return (
    <li class="tile" data-state={isStale(props.loop) ? "stale" : "waiting"}>
      <div class="tile-head">
        <h2>
          <a class="truncate" href={`/inbox/${props.loop.itemId}`}>
            Loop · {projectName({ id: props.loop.id, cwd: props.loop.repo })}
          </a>
        </h2>
        <div class="standing">
          <p class="standing-state">
            <strong>{(isStale(props.loop) ? STALE : describeLoop(props.loop)).label}</strong>
            <Show when={member("inbox", props.loop.itemId)}>
              {(item) => <Elapsed since={item().createdAt} />}
            </Show>
          </p>
          <p>
            <Sentence text={visibleText(describeLoop(props.loop).detail)} />
          </p>
        </div>
      </div>
    </li>
  );
}
