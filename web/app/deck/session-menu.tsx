import type { JSX } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { runCommand } from "./commands.ts";
import { MenuButton, type MenuItem } from "./menu.tsx";
import { goTo, sessionPath } from "./route.ts";

export function SessionMenu(props: { session: Session; label: string }): JSX.Element {
  const items = ({ session } = props): MenuItem[] => [
    ...(session.pane
      ? [{ label: "Full-screen terminal", run: () => goTo(`${sessionPath(session.id)}/terminal`) }]
      : []),
    { label: "Rename…", run: () => runCommand("rename", session) },
    { label: "Move to…", run: () => runCommand("move", session) },
    { label: session.state === "ended" ? "Remove…" : "End…", run: () => runCommand("end", session) },
  ];
  return <MenuButton label={props.label} items={items} />;
}
