import { createSignal, type JSX, onCleanup, Show } from "solid-js";
import { formatDuration } from "../../../shared/platform/duration.ts";
import { machineInWords, type Where } from "../../client/machines.ts";
import { Button } from "../../ui/button.tsx";
import { localNow } from "../../ui/clock.ts";
import { Sentence } from "../../ui/sentence.tsx";
import type { Connection } from "./connection.ts";

const BRIEF_MS = 1200;
const LASTING_MS = 8000;

interface Remark {
  text: string;
  brief?: boolean;
  action?: { label: string; run(): void };
}

export type Say = (text: string, options?: Omit<Remark, "text">) => void;

/** One passing remark at a time. */
export function createRemarks(): [() => Remark | undefined, Say] {
  const [remark, setRemark] = createSignal<Remark>();
  let timer: number | undefined;
  onCleanup(() => clearTimeout(timer));
  const say: Say = (text, options) => {
    clearTimeout(timer);
    setRemark({ text, ...options });
    timer = setTimeout(() => setRemark(), options?.brief ? BRIEF_MS : LASTING_MS);
  };
  return [remark, say];
}

export function describeStaleness(staleSince: number, machine: Where = null): string {
  const age = localNow() - staleSince;
  return age < 2000
    ? "Connecting…"
    : `Out of date: no link to ${machineInWords(machine)} for ${formatDuration(age)}. Retrying.`;
}

/** Floats over the screen, so that it never changes the terminal's size. */
export function Status(props: { connection: Connection; remark: Remark | undefined }): JSX.Element {
  const trouble = (): Remark | undefined => {
    const { ending, staleSince, silent, covered, reconnect } = props.connection;
    const [text, since] = [ending(), staleSince()];
    if (text) return { text, action: { label: "Reconnect", run: reconnect } };
    if (since !== null) return { text: describeStaleness(since, props.connection.machine) };
    const other = silent() ? "No reply to your last keys yet." : covered();
    return other ? { text: other } : undefined;
  };
  return (
    <div class="terminal-status" role="status">
      <Show when={trouble()}>{(remark) => <Pill remark={remark()} class="loading" />}</Show>
      <Show when={props.remark}>{(remark) => <Pill remark={remark()} />}</Show>
    </div>
  );
}

function Pill(props: { remark: Remark; class?: string }): JSX.Element {
  return (
    <p class={props.class} data-tone={props.remark.brief ? "neutral" : "waiting"}>
      <span>
        <Sentence text={props.remark.text} />
      </span>
      <Show when={props.remark.action}>
        {(action) => <Button onClick={() => action().run()}>{action().label}</Button>}
      </Show>
    </p>
  );
}
