import { createMemo, type JSX, onCleanup, onMount, Show } from "solid-js";
import type { Session } from "../../../../shared/sessions/contract.ts";
import { isStale } from "../../../client/machines.ts";
import { Elapsed } from "../../../ui/elapsed.tsx";
import { AgentMark } from "../../sessions/agent-mark.tsx";
import { projectName, shownReason, shownState } from "../../sessions/describe.ts";
import { TodoProgress } from "../../todos/progress.tsx";
import type { Picture } from "../pictures.ts";
import { StaleMark } from "../stale-mark.tsx";
import { Rows } from "../watched-screen.tsx";

export function Standing(props: { session: Session }): JSX.Element {
  return (
    <div class="standing" data-tone={shownState(props.session).tone}>
      <p class="standing-state">
        <strong>{shownState(props.session).label}</strong>
        <Elapsed since={props.session.since} />
      </p>
      <p class="truncate">
        <AgentMark session={props.session} />{" "}
        <span class="standing-project">{projectName(props.session)}</span>
        {shownReason(props.session) && ` · ${shownReason(props.session)}`}
      </p>
      <TodoProgress sessionId={props.session.id} />
    </div>
  );
}

/** A tile has room for only some rows, so runs of empty ones give way. */
function withoutGaps(lines: string[]): string[] {
  const kept = lines.filter((line, at) => line || lines[at - 1]);
  return kept.at(-1) ? kept : kept.slice(0, -1);
}

interface TileProps {
  session: Session;
  picture: Picture | undefined;
  onInView(inView: boolean): void;
  onOpen(): void;
}

export function Tile(props: TileProps): JSX.Element {
  const lines = createMemo(() => withoutGaps(props.picture?.lines ?? []));
  let tile!: HTMLLIElement;
  onMount(() => {
    const observer = new IntersectionObserver((seen) => props.onInView(Boolean(seen.at(-1)?.isIntersecting)));
    observer.observe(tile);
    onCleanup(() => observer.disconnect());
  });
  return (
    <li ref={tile} class="tile" data-state={isStale(props.session) ? "stale" : props.session.state}>
      <div class="tile-head">
        <h2>
          <button type="button" class="truncate" onClick={props.onOpen}>
            {props.session.title}
          </button>
        </h2>
        <Standing session={props.session} />
      </div>
      <div class="tile-screen on-black" style={{ "--columns": props.picture?.columns }} aria-hidden="true">
        <Show when={props.session.pane} fallback={<p class="tile-note muted">No screen outside tmux</p>}>
          <Rows lines={lines()} />
          <StaleMark sessionId={props.session.id} />
        </Show>
      </div>
    </li>
  );
}
