import { For, type JSX, Show } from "solid-js";
import type { TurnChanges as Changes } from "../../../shared/inbox/reply.ts";
import { counted } from "../../../shared/platform/counted.ts";
import { Visible } from "../../ui/visible.tsx";

/** More than these would push the box off a phone's screen, so they start folded. */
const UNFOLDED_FILES = 3;

export default function TurnChanges(props: { sessionId: string | null; changes: Changes }): JSX.Element {
  const fileCount = (): number => props.changes.files.length + props.changes.more;
  const commits = (): string =>
    props.changes.commits ? `, ${counted(props.changes.commits, "commit")}` : "";
  return (
    <Show when={fileCount() || props.changes.commits} fallback={<small>No file changed in this turn.</small>}>
      <details class="turn-changes" open={fileCount() <= UNFOLDED_FILES}>
        <summary>
          {counted(fileCount(), "file")} changed{commits()}
        </summary>
        <ul>
          <For each={props.changes.files}>
            {({ path, status }) => (
              <li>
                <code>
                  <Visible text={path} />
                </code>
                <small>{status === "untracked" ? "added" : status}</small>
              </li>
            )}
          </For>
          <li>
            <a href={`/sessions/${props.sessionId}/repo/${props.changes.commits ? "review" : "changes"}`}>
              {props.changes.more ? `See these and ${props.changes.more} more` : "See the diff"}
            </a>
          </li>
        </ul>
      </details>
    </Show>
  );
}
