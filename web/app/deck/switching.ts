import { isWide } from "../../ui/width.tsx";
import { returnKeyboard } from "./focus.ts";
import { currentPath, goTo, sessionPath } from "./route.ts";
import { chooseWorkspace } from "./workspace.ts";

export function pickSession(id: string | undefined): void {
  if (!id) return;
  returnKeyboard(id);
  goTo(sessionPath(id));
}

export function switchWorkspace(id: string | undefined): void {
  if (!id) return;
  chooseWorkspace(id);
  returnKeyboard();
  if (!isWide() || !currentPath().startsWith("/sessions")) goTo("/sessions");
}
