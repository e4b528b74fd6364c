import "./diff.css";
import { For, type JSX } from "solid-js";
import type { Hunk } from "../../shared/inbox/contract.ts";
import { Visible } from "./visible.tsx";

interface Row {
  sign: string;
  /** In the new file; for a removed line, in the old one. */
  number: number | undefined;
  text: string;
}

function rowsOf({ oldStart, newStart, lines }: Hunk): Row[] {
  let [before, after] = [oldStart, newStart];
  return lines.map((line) => {
    const sign = line.charAt(0);
    const number = sign === "\\" ? undefined : sign === "-" ? before++ : after++;
    if (sign === " ") before++;
    return { sign, number, text: line.slice(1) };
  });
}

/** Every line of a change to one file. Long lines wrap. */
export function Diff(props: { path: string; hunks: Hunk[] }): JSX.Element {
  const count = (sign: string): number =>
    props.hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  return (
    <figure class="diff">
      <figcaption>
        <span class="literal">
          <Visible text={props.path} />
        </span>
        <span data-tone="good">+{count("+")}</span>
        <span data-tone="bad">−{count("-")}</span>
      </figcaption>
      <For each={props.hunks} fallback={<p class="diff-hunk diff-none">No lines change.</p>}>
        {(hunk) => (
          <div class="diff-hunk">
            {rowsOf(hunk).map(({ sign, number, text }) => (
              <div class="diff-row" data-sign={sign}>
                <span aria-hidden="true">{number}</span>
                <span>{sign}</span>
                <span class="literal">
                  <Visible text={text} />
                </span>
              </div>
            ))}
          </div>
        )}
      </For>
    </figure>
  );
}
