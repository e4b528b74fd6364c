import AppWindow from "lucide-solid/icons/app-window";
import Gauge from "lucide-solid/icons/gauge";
import GitCompareArrows from "lucide-solid/icons/git-compare-arrows";
import MessagesSquare from "lucide-solid/icons/messages-square";
import SquareTerminal from "lucide-solid/icons/square-terminal";
import type { Session } from "../../../shared/sessions/contract.ts";
import { may } from "../../client/device.ts";
import { member } from "../../client/store.ts";
import { createStored } from "../../ui/stored.ts";
import { isWide } from "../../ui/width.tsx";

export const VIEWS = {
  terminal: { label: "Terminal", icon: SquareTerminal },
  conversation: { label: "Conversation", icon: MessagesSquare },
  changes: { label: "Changes", icon: GitCompareArrows },
  preview: { label: "Preview", icon: AppWindow },
  activity: { label: "Activity", icon: Gauge },
};
export type View = keyof typeof VIEWS;

const [chosen, setChosen] = createStored<Record<string, View>>("views", {});

/** The first is the default. A wide window has the changes in its side panel. */
export function viewsOf({ pane, state }: Session): View[] {
  const order: View[] = isWide()
    ? ["terminal", "conversation", "preview"]
    : ["conversation", "changes", "preview", "terminal"];
  const isOffered = (view: View): boolean =>
    view === "terminal" ? pane !== null : may("full") && (view !== "preview" || state !== "ended");
  return [...order.filter(isOffered), "activity"];
}

export function viewOf(session: Session): View {
  const views = viewsOf(session);
  return views.find((view) => view === chosen()[session.id]) ?? (views[0] as View);
}

export function setView({ id }: Session, view: View): void {
  const listed = Object.entries(chosen()).filter(([sessionId]) => member("sessions", sessionId));
  setChosen({ ...Object.fromEntries(listed), [id]: view });
}
