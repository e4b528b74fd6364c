import "./sessions.css";
import type { JSX, ParentProps } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { Elapsed } from "../../ui/elapsed.tsx";
import { Badge } from "../../ui/notice.tsx";
import { shownReason, shownState } from "./describe.ts";

/** The state, its reason and its age, on one line whose height never changes. */
export function StateLine(props: ParentProps<{ session: Session }>): JSX.Element {
  const state = () => shownState(props.session);
  return (
    <div class="state-line">
      <Badge tone={state().tone}>{state().label}</Badge>
      {props.children}
      <span class="truncate">{shownReason(props.session)}</span>
      <Elapsed since={props.session.since} />
    </div>
  );
}
