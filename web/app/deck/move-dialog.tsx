import type { JSX } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Place } from "../../../shared/sessions/workspaces/contract.ts";
import type { Closable } from "./overlay.tsx";
import { type Entry, Picker } from "./picker.tsx";
import { say, sayFailure } from "./toast.tsx";
import { allWorkspaces, groupsOf, moveSession, workspace } from "./workspace.ts";

export function MoveDialog(props: Closable & { session: Session }): JSX.Element {
  const to = (label: string, detail: string, place: Place | null): Entry => ({
    label,
    detail,
    run: () => moveSession(props.session, place).then(() => say(`Moved to “${label}”.`), sayFailure),
  });
  const thisOneFirst = allWorkspaces().sort((a, b) => Number(b === workspace()) - Number(a === workspace()));
  const entries = [
    ...thisOneFirst.flatMap(({ id: workspaceId, name }) => [
      ...groupsOf(workspaceId).map((group) =>
        to(group.name, `in ${name}`, { workspaceId, groupId: group.id }),
      ),
      to(name, "workspace", { workspaceId, groupId: null }),
    ]),
    to("No workspace", "listed in all of them", null),
  ];
  return <Picker title="Move to a group or workspace" entries={entries} onClose={props.onClose} />;
}
