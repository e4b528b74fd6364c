import { createMemo, For, type JSX, Show } from "solid-js";
import { imageType } from "../../../shared/repo/images.ts";
import { MAX_DIFF_BYTES, MAX_QUOTED_CHARACTERS } from "../../../shared/repo/limits.ts";
import type { ChangedFile } from "../../../shared/repo/model.ts";
import { factsOf, isSubmodule } from "../../../shared/repo/patch-facts.ts";
import { Button } from "../../ui/button.tsx";
import { DiffLines } from "../../ui/diff.tsx";
import type { Reviewing } from "../../ui/diff-block.tsx";
import type { Row } from "../../ui/diff-rows.ts";
import { ErrorNotice } from "../../ui/notice.tsx";
import type { Anchor } from "./comments.ts";
import { useRepo } from "./context.ts";
import { PathName } from "./parts.tsx";
import { createPatch, type LoadedPatch } from "./patch-loader.ts";
import { Picture } from "./picture.tsx";

export interface FileDiffProps {
  file: ChangedFile;
  /** Commits. Without `before` the file is new, and without `after` it is the one on disk. */
  before?: string;
  after?: string;
}

/** The diff is one stop for Tab. The arrows then go from line to line, and Enter comments. */
function moveBetweenLines(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  const lines = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(".diff-row > button")];
  const next = lines[lines.indexOf(event.target as HTMLElement) + step];
  if (next) event.preventDefault();
  next?.focus();
}

function Lines(props: { path: string; patch: LoadedPatch }): JSX.Element {
  const { comments } = useRepo();
  const anchorOf = ({ number = 0, sign, text }: Row): Anchor => ({
    path: props.path,
    line: number,
    removed: sign === "-",
    quote: text.trim().slice(0, 2 * MAX_QUOTED_CHARACTERS),
  });
  const reviewing: Reviewing = {
    onPick: (row) => comments.edit(anchorOf(row)),
    below: (row) => (
      <Show when={comments.textAt(anchorOf(row))}>
        {(text) => (
          <button type="button" class="repo-comment" onClick={() => reviewing.onPick(row)}>
            {text()}
          </button>
        )}
      </Show>
    ),
  };
  return (
    <fieldset
      class="repo-lines"
      aria-label="Lines. Arrow keys pick one to comment on."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the way in to its lines
      tabindex={0}
      onKeyDown={moveBetweenLines}
    >
      <DiffLines path={props.path} hunks={props.patch.hunks} reviewing={reviewing} />
    </fieldset>
  );
}

function PatchView(props: FileDiffProps & { patch: LoadedPatch }): JSX.Element {
  const { file } = props;
  const facts = createMemo(() =>
    props.patch.rest === "none" || props.patch.hunks.length ? factsOf(props.patch) : [],
  );
  const isSame = (): boolean => !props.patch.hunks.length && !props.patch.binary && !facts().length;
  return (
    <>
      <Show when={file.from}>
        {(from) => (
          <p class="repo-fact">
            Renamed from <PathName path={from()} />
          </p>
        )}
      </Show>
      <For each={facts()}>{(fact) => <p class="repo-fact">{fact}</p>}</For>
      <Show when={isSame()}>
        <p class="repo-fact">No lines change.</p>
      </Show>
      <Show when={props.patch.binary}>
        <Show
          when={imageType(file.path)}
          fallback={<p class="repo-fact">A binary file. Its content is not shown.</p>}
        >
          <div class="repo-pictures">
            <Show when={props.patch.oldMode}>
              <Picture label="Before" path={file.from ?? file.path} commit={props.before} />
            </Show>
            <Show when={props.patch.newMode}>
              <Picture label="After" path={file.path} commit={props.after} version={file.version} />
            </Show>
          </div>
        </Show>
      </Show>
      <Show when={props.patch.hunks.length && !isSubmodule(props.patch)}>
        <Lines path={file.path} patch={props.patch} />
      </Show>
      <Show when={props.patch.rest !== "none"}>
        <p class="repo-fact">
          {props.patch.rest === "cut"
            ? `The diff is cut here, at ${MAX_DIFF_BYTES / 1024 / 1024} MB. Read the rest with git diff.`
            : "Loading the rest…"}
        </p>
      </Show>
    </>
  );
}

/** One file's change, whatever its kind. */
export function FileDiff(props: FileDiffProps): JSX.Element {
  const { patch, error, retry } = createPatch(
    useRepo().params.id,
    () => ({ path: props.file.path, from: props.file.from, before: props.before, after: props.after }),
    () => props.file.version,
  );
  return (
    <>
      <Show when={error()}>
        <div class="stack padded">
          <ErrorNotice message={error()} />
          <Button onClick={retry}>Try again</Button>
        </div>
      </Show>
      <Show when={patch()} fallback={error() ? null : <p class="repo-fact loading">Loading…</p>}>
        {(loaded) => <PatchView {...props} patch={loaded()} />}
      </Show>
    </>
  );
}
