import CircleExclamationPoint from "lucide-solid/icons/circle-exclamation-point";
import { type JSX, Show } from "solid-js";
import type { Trial } from "../../../../shared/inbox/rules/contract.ts";
import { Badge, Notice } from "../../../ui/notice.tsx";
import { EFFECT_ORDER, EFFECTS } from "./effects.ts";

function summary({ tried, counts }: Trial): string {
  if (!tried) return "There are no past requests to try it on yet.";
  const results = EFFECT_ORDER.filter((effect) => counts[effect]).map(
    (effect) => `${counts[effect]} ${EFFECTS[effect].done.toLowerCase()}`,
  );
  const matches = counts.allow + counts.deny + counts.ask;
  const outcome = matches ? ` With it: ${results.join(", ")}.` : "";
  return `It matches ${matches} of the last ${tried} requests.${outcome}`;
}

export function TrialResult(props: { trial: Trial }): JSX.Element {
  return (
    <div class="stack">
      <p>{summary(props.trial)}</p>
      <Show when={props.trial.conflicts}>
        <Notice tone="waiting" icon={<CircleExclamationPoint />}>
          You answered {props.trial.conflicts} of them the other way.
        </Notice>
      </Show>
      <Show when={props.trial.examples.length}>
        <ul class="panel rule-examples">
          {props.trial.examples.map(({ title, effect, why, conflict }) => (
            <li class="row">
              <span>
                <span class="literal">{title}</span>
                {effect === "ask" && <small>{why}</small>}
                {conflict && <small>You {effect === "deny" ? "allowed" : "denied"} this.</small>}
              </span>
              <Badge tone={EFFECTS[effect].tone}>{EFFECTS[effect].done}</Badge>
            </li>
          ))}
        </ul>
      </Show>
    </div>
  );
}
