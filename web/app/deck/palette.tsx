import type { JSX } from "solid-js";
import { may } from "../../client/device.ts";
import { live } from "../../client/store.ts";
import { projectName, shownState } from "../../features/sessions/describe.ts";
import { Badge } from "../../ui/notice.tsx";
import { allTabs } from "../tabs/list.ts";
import { Hint } from "./hint.tsx";
import { COMMAND_IDS, COMMANDS, type CommandId } from "./keys.ts";
import type { Closable } from "./overlay.tsx";
import { type Entry, Picker } from "./picker.tsx";
import { goTo } from "./route.ts";
import { LANE_OF, LANES } from "./sections.ts";
import { pickSession, switchWorkspace } from "./switching.ts";
import { allWorkspaces, oldestFirst, workspace, workspaceOf } from "./workspace.ts";

/** Pages that have no tab. Each needs the full role. */
const UNDER_SETTINGS = [
  { href: "/rules", label: "Rules" },
  { href: "/history", label: "History" },
  { href: "/settings/undo", label: "Undo" },
  { href: "/settings/doctor", label: "Doctor" },
  { href: "/settings/audit", label: "Audit log" },
];

/** The palette is itself a command, so it is handed the others. */
interface PaletteProps extends Closable {
  obstacleTo(id: CommandId): string | undefined;
  runCommand(id: CommandId): void;
}

function sessionEntries(): Entry[] {
  const sessions = LANES.flatMap((lane) =>
    oldestFirst(live.sessions).filter(({ state }) => LANE_OF[state] === lane),
  );
  return sessions.map((session) => ({
    label: session.title,
    detail: [projectName(session), workspaceOf(session.id)?.name].filter(Boolean).join(" · "),
    aside: () => <Badge tone={shownState(session).tone}>{shownState(session).label}</Badge>,
    run: () => pickSession(session.id),
  }));
}

function actionEntries({ obstacleTo, runCommand }: PaletteProps): Entry[] {
  const commands = COMMAND_IDS.filter((id) => !COMMANDS[id].keyOnly && !obstacleTo(id));
  const pages = [...allTabs(), ...(may("full") ? UNDER_SETTINGS : [])];
  const otherWorkspaces = allWorkspaces().filter((one) => one !== workspace());
  return [
    ...otherWorkspaces.map(({ id, name }) => ({
      label: `Switch to ${name}`,
      run: () => switchWorkspace(id),
    })),
    ...pages.map(({ href, label }) => ({ label: `Go to ${label}`, run: () => goTo(href) })),
    ...commands.map((id) => ({
      label: COMMANDS[id].label,
      aside: () => <Hint command={id} />,
      run: () => runCommand(id),
    })),
  ];
}

export function Palette(props: PaletteProps): JSX.Element {
  const entries = [...sessionEntries(), ...actionEntries(props)];
  return <Picker title={COMMANDS.palette.label} entries={entries} onClose={props.onClose} />;
}
