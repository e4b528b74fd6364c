import ExternalLink from "lucide-solid/icons/external-link";
import X from "lucide-solid/icons/x";
import { type JSX, type ParentProps, Show } from "solid-js";
import type { FileStatus } from "../../../shared/repo/model.ts";
import { Button } from "../../ui/button.tsx";
import { isComposing } from "../../ui/events.ts";
import type { Tone } from "../../ui/notice.tsx";
import { Visible } from "../../ui/visible.tsx";

export const STATUS_LOOKS: Record<FileStatus, { letter: string; tone: Tone }> = {
  modified: { letter: "M", tone: "waiting" },
  added: { letter: "A", tone: "good" },
  untracked: { letter: "U", tone: "good" },
  renamed: { letter: "R", tone: "waiting" },
  deleted: { letter: "D", tone: "bad" },
  conflicted: { letter: "!", tone: "bad" },
};

export function submitOnCommandEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey) || isComposing(event)) return;
  (event.target as HTMLTextAreaElement).form?.requestSubmit();
}

export function StatusLetter(props: { status: FileStatus }): JSX.Element {
  const look = (): (typeof STATUS_LOOKS)[FileStatus] => STATUS_LOOKS[props.status];
  return (
    <span
      class="repo-status"
      role="img"
      aria-label={props.status}
      title={props.status}
      data-tone={look().tone}
    >
      {look().letter}
    </span>
  );
}

/** A path, with its folder dimmed. A new line in it is spelled out, so one name cannot pose as two. */
export function PathName(props: { path: string }): JSX.Element {
  const spelled = (): string => props.path.replaceAll("\n", "␊").replaceAll("\t", "␉");
  const start = (): number => spelled().slice(0, -1).lastIndexOf("/") + 1;
  return (
    <span class="literal repo-path">
      <span class="muted">
        <Visible text={spelled().slice(0, start())} />
      </span>
      <Visible text={spelled().slice(start())} />
    </span>
  );
}

export function OutLink(props: { href: string | null | undefined; label: string }): JSX.Element {
  return (
    <Show when={props.href}>
      {(href) => (
        <a
          class="button"
          data-variant="icon"
          href={href()}
          target="_blank"
          rel="noopener noreferrer"
          aria-label={props.label}
          title={props.label}
        >
          <ExternalLink />
        </a>
      )}
    </Show>
  );
}

/** What has just been done. It stays until it is dismissed. */
export function Toast(
  props: ParentProps<{ icon: JSX.Element; action?: JSX.Element; onClose(): void }>,
): JSX.Element {
  return (
    <div class="repo-toast">
      {props.icon}
      <p role="status">{props.children}</p>
      {props.action}
      <Button variant="icon" aria-label="Dismiss" onClick={() => props.onClose()}>
        <X />
      </Button>
    </div>
  );
}

interface SelectProps {
  label: string;
  options: string[];
  value: string;
  onValue(value: string): void;
}

export function BranchSelect(props: SelectProps): JSX.Element {
  return (
    <label class="repo-select">
      <span class="muted">{props.label}</span>
      <select onChange={({ currentTarget }) => props.onValue(currentTarget.value)}>
        <Show when={!props.options.includes(props.value)}>
          <option value="" selected>
            Choose a branch
          </option>
        </Show>
        {props.options.map((name) => (
          <option value={name} selected={name === props.value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
