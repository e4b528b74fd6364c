import { onCleanup } from "solid-js";

const FIRST_FIELD = `:is(input:not([type=checkbox], [type=radio], [type=file]), textarea, select):enabled`;

const open: HTMLDialogElement[] = [];

/**
 * Back needs an entry of this page to go to, so the current one is doubled. The lower of the two is
 * marked, and is passed over when no dialog is open by then.
 */
function addEntryForBack(): void {
  const state = history.state;
  if (state?.dialog === "upper") return;
  history.replaceState({ ...state, dialog: "lower" }, "");
  history.pushState({ ...state, dialog: "upper" }, "");
}

addEventListener("popstate", () => {
  const isLower = history.state?.dialog === "lower";
  if (isLower) history.replaceState({ ...history.state, dialog: undefined }, "");
  const shown = open.filter((dialog) => dialog.open);
  shown.at(-1)?.close();
  if (shown.length > 1) addEntryForBack();
  else if (isLower && !shown.length) history.back();
});

/** Opens a dialog with the focus in its first field, so that Back closes it. Call it on mount. */
export function showModal(dialog: HTMLDialogElement): void {
  dialog.showModal();
  if (!dialog.querySelector("[autofocus]")) dialog.querySelector<HTMLElement>(FIRST_FIELD)?.focus();
  addEntryForBack();
  open.push(dialog);
  onCleanup(() => open.splice(open.indexOf(dialog), 1));
}
