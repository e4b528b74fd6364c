import { createSignal, For, type JSX, onCleanup } from "solid-js";
import type { OutputEntry } from "../../../shared/loop/contract.ts";
import { MAX_SHOWN_ENTRIES, RECHECK_MS } from "../../../shared/loop/limits.ts";
import { api } from "../../client/client.ts";
import { createQuery } from "../../client/query.ts";
import { Visible } from "../../ui/visible.tsx";

const LABELS = { text: "", tool: "", error: "Error ", refused: "Refused " };
// Closer to the end than this counts as following it.
const FOLLOWING_PX = 40;

/** A run's output, followed until the run ends. A failed fetch is tried again; the link's banner says why. */
export function RunOutput(props: { runId: string }): JSX.Element {
  const [entries, setEntries] = createSignal<OutputEntry[]>([]);
  const [ended, setEnded] = createSignal(false);
  let box!: HTMLDivElement;
  let from = 0;
  let isOpen = true;

  async function readOn(): Promise<void> {
    const call = { params: { id: props.runId }, query: { from } };
    const page = await api("GET /api/loop-runs/:id/output", call);
    // Another read, begun when the page came back into view, may have got there first.
    if (!isOpen || from !== call.query.from) return;
    if (page.entries.length) {
      const isFollowing = box.scrollHeight - box.scrollTop - box.clientHeight < FOLLOWING_PX;
      setEntries([...entries(), ...page.entries].slice(-MAX_SHOWN_ENTRIES));
      if (isFollowing) box.scrollTop = box.scrollHeight;
    }
    from = page.next;
    if (page.ended) setEnded(true);
    else if (from > call.query.from && !document.hidden) await readOn();
  }

  createQuery(async () => ended() || readOn(), RECHECK_MS);
  onCleanup(() => {
    isOpen = false;
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls a box by keyboard only if it takes the focus
    <div ref={box} class="loop-output" role="log" aria-label="Output" tabindex={0}>
      <For each={entries()} fallback={<small>{ended() ? "No output was kept." : "No output yet."}</small>}>
        {({ kind, text }) => (
          <p data-kind={kind}>
            <strong>{LABELS[kind]}</strong>
            <Visible text={text} />
          </p>
        )}
      </For>
    </div>
  );
}
