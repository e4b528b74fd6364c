import type { Session } from "../../../shared/sessions/contract.ts";
import type { Layout } from "../../../shared/sessions/workspaces/contract.ts";
import { may } from "../../client/device.ts";
import { EndDialog, RenameDialog } from "../../features/sessions/session-dialogs.tsx";
import { isWide } from "../../ui/width.tsx";
import { arrange, focusedId, layout } from "./arrangement.ts";
import { Broadcast } from "./broadcast.tsx";
import { focusWhenDrawn, returnKeyboard } from "./focus.ts";
import { HelpSheet } from "./help-sheet.tsx";
import { COMMANDS, type CommandId, PICKS } from "./keys.ts";
import {
  addSplit,
  closeSplit,
  closeTab,
  type Direction,
  type Edit,
  growSplit,
  hasRoom,
  splitsOf,
} from "./layout.ts";
import { MoveDialog } from "./move-dialog.tsx";
import { deleteWorkspace, newGroup, newWorkspace, renameWorkspace } from "./naming.tsx";
import { openOverlay } from "./overlay.tsx";
import { Palette } from "./palette.tsx";
import { currentPath, goTo, openSession, sessionPath } from "./route.ts";
import { byGroup, listedSessions, setByGroup } from "./sections.ts";
import { StartDialog } from "./start-dialog.tsx";
import { pickSession, switchWorkspace } from "./switching.ts";
import { say } from "./toast.tsx";
import { setView, viewOf, viewsOf } from "./views.ts";
import { answerFocusedCard, goToNextWaiting } from "./waiting.ts";
import { goBack, jumpToWaiting } from "./way-back.ts";
import { allWorkspaces, workspace } from "./workspace.ts";

const GROWTH = 0.04;

/** The one `by` places after `current`, going round. With no current one, the first or the last. */
function step<T>(all: T[], current: T | undefined | null, by: 1 | -1): T | undefined {
  const at = all.indexOf(current as T);
  return all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length);
}

function changeLayout(edit: Edit): void {
  arrange(edit);
  returnKeyboard();
  goTo(sessionPath(focusedId()));
}

function split(direction: Direction): void {
  if (hasRoom(layout(), direction)) changeLayout((draft) => addSplit(draft, direction));
  else say("There is no room for another split here. Close one first.");
}

function showRepo(session: Session, tab: Layout["panel"]["tab"]): void {
  if (isWide()) changeLayout(({ panel }) => Object.assign(panel, { open: true, tab }));
  else goTo(`${sessionPath(session.id)}/repo/${tab}`);
  focusWhenDrawn(() => document.querySelector<HTMLElement>(".repo-panel [role=tab][aria-selected=true]"));
}

function focusSidebar(): void {
  goTo(sessionPath(focusedId()));
  const find = (selector: string): HTMLElement | null => document.querySelector(`.sidebar ${selector}`);
  focusWhenDrawn(() => find("a[aria-current]") ?? find("li a") ?? find("select"));
}

function toggleBoard(): void {
  returnKeyboard();
  goTo(currentPath() === "/board" ? "/sessions" : "/board");
}

const picks = Object.fromEntries(
  PICKS.map((n) => [`pick${n}`, () => pickSession(listedSessions()[n - 1]?.id)]),
) as Record<`pick${(typeof PICKS)[number]}`, () => void>;

// No dialog is lazy: while it loaded, what was typed for it would go to the terminal.
const ACTIONS: Record<CommandId, (session: Session) => void> = {
  ...picks,
  palette: () => openOverlay(Palette, { obstacleTo, runCommand }),
  board: toggleBoard,
  sidebar: focusSidebar,
  sidebarView: () => setByGroup(!byGroup()),
  help: () => openOverlay(HelpSheet, {}),
  nextWaiting: () => jumpToWaiting(goToNextWaiting),
  goBack,
  allow: () => answerFocusedCard("allow"),
  deny: () => answerFocusedCard("deny"),
  newSession: () => openOverlay(StartDialog, { from: "folder" }),
  resume: () => openOverlay(StartDialog, { from: "conversation" }),
  broadcast: () => openOverlay(Broadcast, {}),
  nextView: (session) => setView(session, step(viewsOf(session), viewOf(session), 1) ?? "activity"),
  rename: (session) => openOverlay(RenameDialog, { session }),
  move: (session) => openOverlay(MoveDialog, { session }),
  end: (session) => openOverlay(EndDialog, { session }),
  previousTab: () => pickSession(step(layout().tabs, focusedId(), -1)),
  nextTab: () => pickSession(step(layout().tabs, focusedId(), 1)),
  closeTab: ({ id }) => changeLayout((draft) => closeTab(draft, id)),
  splitRight: () => split("right"),
  splitDown: () => split("down"),
  nextSplit: () =>
    changeLayout((draft) => Object.assign(draft, { focus: (draft.focus + 1) % splitsOf(draft).length })),
  growSplit: () => changeLayout((draft) => growSplit(draft, GROWTH)),
  shrinkSplit: () => changeLayout((draft) => growSplit(draft, -GROWTH)),
  closeSplit: () => changeLayout((draft) => closeSplit(draft, draft.focus)),
  panel: () => changeLayout(({ panel }) => Object.assign(panel, { open: !panel.open })),
  changes: (session) => showRepo(session, "changes"),
  review: (session) => showRepo(session, "review"),
  pr: (session) => showRepo(session, "pr"),
  files: (session) => showRepo(session, "files"),
  previousWorkspace: () => switchWorkspace(step(allWorkspaces(), workspace(), -1)?.id),
  nextWorkspace: () => switchWorkspace(step(allWorkspaces(), workspace(), 1)?.id),
  newWorkspace: () => newWorkspace(switchWorkspace),
  renameWorkspace,
  deleteWorkspace,
  newGroup,
  previousSession: () => pickSession(step(listedSessions(), openSession(), -1)?.id),
  nextSession: () => pickSession(step(listedSessions(), openSession(), 1)?.id),
};

/** Why a command cannot run just now, if it cannot. */
export function obstacleTo(id: CommandId, session = openSession()): string | undefined {
  const command = COMMANDS[id];
  if (!may(command.role ?? "view")) return "This device's role does not allow that.";
  if (command.wide && !isWide()) return "That needs a wider window.";
  return command.session && !session ? "Open a session first." : undefined;
}

export function runCommand(id: CommandId, session = openSession()): void {
  const obstacle = obstacleTo(id, session);
  if (obstacle) say(obstacle);
  else ACTIONS[id](session as Session);
}
