import Info from "lucide-solid/icons/info";
import TriangleExclamationPoint from "lucide-solid/icons/triangle-exclamation-point";
import { For, type JSX, Show } from "solid-js";
import type { Action, FileChange, ItemOf, PermissionDetail } from "../../../shared/inbox/contract.ts";
import { may } from "../../client/device.ts";
import { Diff } from "../../ui/diff.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Code, Visible } from "../../ui/visible.tsx";
import { agentName } from "../sessions/describe.ts";
import { AnswerButton, Controls } from "./controls.tsx";
import { Verdict } from "./verdict.tsx";

const CHANGES = {
  create: "Create a file",
  edit: "Edit a file",
  overwrite: "Overwrite a file",
  delete: "Delete a file",
};
const AMONG_OTHERS = {
  create: "New file",
  edit: "",
  overwrite: "Overwrites the file",
  delete: "Deletes the file",
};

export function permissionHeading({ action }: PermissionDetail): string {
  if (action.type === "diff") return action.movedTo ? "Move a file" : CHANGES[action.change];
  if (action.type === "diffs") return `Change ${action.files.length} files`;
  return { command: "Run a command", url: "Fetch a URL", fields: "Use a tool", screen: "Permission" }[
    action.type
  ];
}

function ChangedFile(props: { file: FileChange; note?: string }): JSX.Element {
  const note = (): string | undefined => (props.file.movedTo ? `Moves to ${props.file.movedTo}` : props.note);
  return (
    <div class="card-file">
      <Show when={note()}>
        {(text) => (
          <small>
            <Visible text={text()} />
          </small>
        )}
      </Show>
      <Diff path={props.file.path} hunks={props.file.hunks} />
    </div>
  );
}

function showAction(action: Action): JSX.Element {
  switch (action.type) {
    case "command":
      return <Code text={action.command} />;
    case "diff":
      return <ChangedFile file={action} />;
    case "diffs":
      return (
        <For each={action.files}>
          {(file) => <ChangedFile file={file} note={AMONG_OTHERS[file.change]} />}
        </For>
      );
    case "url":
      return <Code text={action.url} />;
    case "screen":
      return <Code text={action.text} />;
    case "fields":
      return null;
  }
}

export function Permission(props: { item: ItemOf<"permission"> }): JSX.Element {
  const detail = (): PermissionDetail => props.item.detail;
  return (
    <>
      {showAction(detail().action)}
      <Show when={detail().action.type === "command" && detail().cwd}>
        {(cwd) => (
          <small class="card-folder">
            Runs in <Visible text={cwd()} />
          </small>
        )}
      </Show>
      <For each={detail().fields}>
        {(field) => (
          <dl class="card-field">
            <dt>
              <Visible text={field.name} />
            </dt>
            <dd>
              <Code text={field.value} />
            </dd>
          </dl>
        )}
      </For>
      <Show when={detail().description}>
        {(description) => (
          <small>
            {agentName(props.item.sessionId)} says: “<Visible text={description()} />”
          </small>
        )}
      </Show>
      <Show when={detail().agent}>
        {(agent) => (
          <small>
            Asked by a subagent: <Visible text={agent()} />
          </small>
        )}
      </Show>
      <Show when={detail().reason}>
        {(reason) => (
          <Notice tone="waiting" icon={<TriangleExclamationPoint />}>
            <p class="card-reason">
              <Visible text={reason()} />
            </p>
          </Notice>
        )}
      </Show>
      <Show when={detail().reasonUnread && props.item.status === "pending"}>
        <Notice tone="neutral" icon={<Info />}>
          A hook or a rule may have asked for this. Only the terminal shows its reason.
        </Notice>
      </Show>
      <Controls>
        <Verdict
          item={props.item}
          allow="Allow"
          deny={detail().denyStopsTurn ? "Deny and stop" : "Deny"}
          addMessage="Deny with a reason…"
          message={`Reason, sent to ${agentName(props.item.sessionId, "the agent")} with Deny`}
        />
        <Show when={may("full") && detail().always}>
          {(always) => (
            <div class="card-always">
              <For each={always().rules}>
                {(rule) => (
                  <p class="literal">
                    <Visible text={rule} />
                  </p>
                )}
              </For>
              <small>
                Saves {always().rules.length > 1 ? "these rules" : "this rule"}{" "}
                <Visible text={always().scope} />
              </small>
              <AnswerButton answer={{ decision: "always" }}>Always allow</AnswerButton>
            </div>
          )}
        </Show>
      </Controls>
    </>
  );
}
