import "./sessions.css";
import Folder from "lucide-solid/icons/folder";
import type { JSX } from "solid-js";
import { visibleText } from "../../../shared/platform/visible-text.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import { Elapsed } from "../../ui/elapsed.tsx";
import { Badge } from "../../ui/notice.tsx";
import { RepoBadge } from "../repo/badge.tsx";
import { folderName, STATES } from "./describe.ts";

/** The state, its reason and its age, on one line whose height never changes. */
export function StateLine(props: { session: Session }): JSX.Element {
  const state = (): (typeof STATES)["idle"] => STATES[props.session.state];
  return (
    <div class="state-line">
      <Badge tone={state().tone}>{state().label}</Badge>
      <span class="truncate">{props.session.reason}</span>
      <Elapsed since={props.session.since} />
    </div>
  );
}

/** The folder, the branch and its pull request. */
export function Whereabouts(props: { session: Session }): JSX.Element {
  return (
    <div class="whereabouts">
      <Folder />
      <span class="truncate" title={visibleText(props.session.cwd)}>
        {folderName(props.session.cwd)}
      </span>
      <RepoBadge sessionId={props.session.id} />
    </div>
  );
}
