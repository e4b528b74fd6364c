import "./sessions.css";
import type { JSX } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { Elapsed } from "../../ui/elapsed.tsx";
import { Badge } from "../../ui/notice.tsx";
import { STATES } from "./describe.ts";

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
