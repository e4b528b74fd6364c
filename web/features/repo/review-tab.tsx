import GitCompare from "lucide-solid/icons/git-compare";
import {
  createMemo,
  createSignal,
  For,
  type JSX,
  onCleanup,
  onMount,
  type ParentProps,
  Show,
} from "solid-js";
import { counted } from "../../../shared/platform/counted.ts";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import { commitLink, fileLink } from "../../../shared/repo/github.ts";
import { MAX_LISTED_COMMITS, MAX_LISTED_FILES } from "../../../shared/repo/limits.ts";
import type { Review, ReviewFile } from "../../../shared/repo/model.ts";
import { createDraft } from "../../ui/draft.ts";
import { Elapsed } from "../../ui/elapsed.tsx";
import { ErrorNotice } from "../../ui/notice.tsx";
import { Empty, Loading } from "../../ui/page.tsx";
import { useRepo } from "./context.ts";
import { FileDiff } from "./file-diff.tsx";
import { createFileList, FileRow } from "./file-row.tsx";
import { BranchSelect, OutLink } from "./parts.tsx";
import { createReview } from "./review-query.ts";

/** Holds a diff's place, and loads it only once it is scrolled to. */
function WhenReached(props: ParentProps<{ lines: number }>): JSX.Element {
  const [reached, setReached] = createSignal(false);
  const observer = new IntersectionObserver(
    (entries) => entries.some((one) => one.isIntersecting) && setReached(true),
  );
  onCleanup(() => observer.disconnect());
  return (
    <div
      class="repo-place"
      style={{ "--lines": props.lines }}
      ref={(place) => onMount(() => observer.observe(place))}
    >
      <Show when={reached()}>{props.children}</Show>
    </div>
  );
}

function Commits(props: { review: Review }): JSX.Element {
  return (
    <details class="repo-commits">
      <summary>{counted(props.review.commits.length, "commit")}</summary>
      <ul>
        <For each={props.review.commits}>
          {({ id, subject, author, at }) => (
            <li class="row">
              <p>
                {visibleText(subject)}
                <small>
                  {id.slice(0, 7)} · {visibleText(author)} · <Elapsed since={at} /> ago
                </small>
              </p>
              <OutLink
                href={props.review.github && commitLink(props.review.github, id)}
                label={`${id.slice(0, 7)} on GitHub`}
              />
            </li>
          )}
        </For>
      </ul>
    </details>
  );
}

function Files(props: { review: Review; range: { before: string; after: string } }): JSX.Element {
  const files = createFileList(() => props.review.files);
  // A mark names the file's version, so a file that changes again is no longer viewed.
  const [marks, setMarks] = createDraft<string[]>(`viewed:${useRepo().root()}`, []);
  const markOf = ({ path, version }: ReviewFile): string => `${version} ${path}`;
  const marked = createMemo(() => new Set(marks()));
  const isViewed = (file: ReviewFile): boolean => marked().has(markOf(file));

  function Row({ file }: { file: ReviewFile }): JSX.Element {
    const [chosen, setChosen] = createSignal<boolean>();
    function mark(viewed: boolean): void {
      setChosen();
      setMarks(files.filter((one) => (one === file ? viewed : isViewed(one))).map(markOf));
    }
    const commit = (): string => (file.status === "deleted" ? props.range.before : props.range.after);
    return (
      <FileRow
        file={file}
        open={chosen() ?? !isViewed(file)}
        onOpen={setChosen}
        tick={{ label: "Viewed", checked: isViewed(file), onChecked: mark }}
        note={
          <Show when={file.added + file.removed}>
            <small>
              <span data-tone="good">+{file.added}</span> <span data-tone="bad">−{file.removed}</span>
            </small>
          </Show>
        }
        actions={
          <OutLink
            href={props.review.github && fileLink(props.review.github, commit(), file.path)}
            label={`${file.path} on GitHub`}
          />
        }
      >
        <WhenReached lines={file.added + file.removed}>
          <FileDiff file={file} before={props.range.before} after={props.range.after} />
        </WhenReached>
      </FileRow>
    );
  }
  return (
    <>
      <div class="repo-group">
        <h2>
          {files.filter(isViewed).length} of {counted(files.length, "file")} viewed
        </h2>
        <small>Pick a line to comment</small>
      </div>
      <ul>
        <For each={files}>{(file) => <Row file={file} />}</For>
      </ul>
    </>
  );
}

export function ReviewTab(): JSX.Element {
  const { changes } = useRepo();
  const review = createReview();
  function whyEmpty({ base, range }: Review): string {
    if (!changes.value()?.head) return "There are no commits yet.";
    if (!base) return "No main or master branch was found. Choose a base.";
    const name = visibleText(base);
    return range
      ? `Every commit here is in ${name}. Uncommitted work is under Changes.`
      : `${name} shares no history with HEAD.`;
  }
  return (
    <div class="repo-scroll">
      <div class="repo-top">
        <ErrorNotice message={review.error()} />
        <Show when={Boolean(review.value()?.branches.length) && review.value()}>
          {(value) => (
            <BranchSelect
              label="Compare with"
              options={value().branches}
              value={value().base ?? ""}
              onValue={review.chooseBase}
            />
          )}
        </Show>
      </div>
      <Show when={review.value()} fallback={review.error() ? null : <Loading />}>
        {(value) => (
          <Show
            when={value().commits.length > 0 && value().range}
            fallback={
              <Empty icon={<GitCompare />} title="Nothing to review">
                {whyEmpty(value())}
              </Empty>
            }
          >
            {(range) => (
              <>
                <Commits review={value()} />
                <Files review={value()} range={range()} />
              </>
            )}
          </Show>
        )}
      </Show>
      <Show when={review.value()?.cut}>
        <p class="repo-fact">
          At most {counted(MAX_LISTED_FILES, "file")} and {MAX_LISTED_COMMITS} commits are listed, and this
          branch has more.
        </p>
      </Show>
    </div>
  );
}
