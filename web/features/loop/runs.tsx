import { For, Index, type JSX, Show } from "solid-js";
import type { Run } from "../../../shared/loop/contract.ts";
import { describeOutcome, describeRun, formatTokens, formatUsd } from "../../../shared/loop/describe.ts";
import { formatDuration } from "../../../shared/platform/duration.ts";
import { Badge } from "../../ui/notice.tsx";
import { Visible } from "../../ui/visible.tsx";
import { Fold } from "./fold.tsx";
import { formatMoment } from "./moment.ts";
import { RunOutput } from "./run-output.tsx";

function facts(run: Run): string[] {
  const { agentLabel, model, startedAt, endedAt, inputTokens, outputTokens, costUsd, hasCost } = run;
  const start = `${formatMoment(startedAt)} · ${agentLabel} · ${model === "default" ? "default model" : model}`;
  if (!endedAt) return [start];
  const tokens = `${inputTokens.toLocaleString()} tokens in, ${outputTokens.toLocaleString()} out`;
  return [
    start,
    `${formatDuration(endedAt - startedAt)} · ${tokens}${hasCost ? ` · ${formatUsd(costUsd)}` : ""}`,
  ];
}

function RunRow(props: { run: Run }): JSX.Element {
  return (
    <Fold
      summary={
        <>
          <span>{describeRun(props.run)}</span>
          <small>{describeOutcome(props.run)}</small>
          <For each={facts(props.run)}>{(line) => <small class="loop-run-line">{line}</small>}</For>
          <For
            each={[props.run.problem, ...props.run.refusals.map((call) => `Refused: ${call}`)].filter(
              Boolean,
            )}
          >
            {(line) => (
              <small class="loop-run-line" data-tone="bad">
                <Visible text={String(line)} />
              </small>
            )}
          </For>
        </>
      }
    >
      <Show when={props.run.id} keyed>
        {(id) => <RunOutput runId={id} />}
      </Show>
    </Fold>
  );
}

/** A round's rows of the ledger. */
export function Runs(props: { runs: Run[] }): JSX.Element {
  const total = (of: (run: Run) => number): number => props.runs.reduce((sum, run) => sum + of(run), 0);
  const refused = (): number => total(({ refusals }) => refusals.length);
  function spent(): string {
    const tokens = total((run) => (run.hasCost ? 0 : run.inputTokens + run.outputTokens));
    const cost = props.runs.some(({ hasCost }) => hasCost) && formatUsd(total(({ costUsd }) => costUsd));
    return [cost, tokens && formatTokens(tokens)].filter(Boolean).join(" + ");
  }
  return (
    <Fold
      summary={
        <>
          <span>{props.runs.length === 1 ? "1 run" : `${props.runs.length} runs`}</span>
          {refused() > 0 && <Badge tone="bad">{refused()} refused</Badge>}
          <small classList={{ "loop-run-line": props.runs.some(({ hasCost }) => !hasCost) }}>{spent()}</small>
        </>
      }
    >
      <div class="panel">
        <Index each={props.runs}>{(run) => <RunRow run={run()} />}</Index>
      </div>
    </Fold>
  );
}
