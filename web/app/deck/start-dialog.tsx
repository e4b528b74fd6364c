import { useBeforeLeave } from "@solidjs/router";
import { type JSX, Show } from "solid-js";
import { live } from "../../client/store.ts";
import { ResumeDialog } from "../../features/sessions/conversation/resume.tsx";
import { NewSessionDialog } from "../../features/sessions/new-session.tsx";
import type { Closable } from "./overlay.tsx";
import { goTo, sessionIdIn, sessionPath } from "./route.ts";
import { sayFailure } from "./toast.tsx";
import { moveSession, workspace, workspaceOf } from "./workspace.ts";

/** Either dialog ends by going to its session, which then joins the workspace that it was started from. */
export function StartDialog(props: Closable & { from: "folder" | "conversation" }): JSX.Element {
  const alreadyOpen = new Set(live.sessions.flatMap(({ id, state }) => (state === "ended" ? [] : id)));
  useBeforeLeave(({ to }) => {
    const [id, workspaceId] = [sessionIdIn(String(to)), workspace()?.id];
    if (id && workspaceId && !workspaceOf(id) && !alreadyOpen.has(id))
      moveSession({ id }, { workspaceId, groupId: null }).catch(sayFailure);
  });
  return (
    <Show when={props.from === "conversation"} fallback={<NewSessionDialog onClose={props.onClose} />}>
      <ResumeDialog onResumed={({ id }) => goTo(sessionPath(id))} onClose={props.onClose} />
    </Show>
  );
}
