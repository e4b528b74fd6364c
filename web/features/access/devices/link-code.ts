import { createSignal } from "solid-js";

/** The code of the pairing link that opened this page. It is held in memory only. */
export const [linkCode, setLinkCode] = createSignal("");

/** Takes the code out of the address bar, and so out of the history and of a Home Screen icon. */
export function watchForCode(): void {
  function take(): void {
    if (!location.pathname.startsWith("/pair") || !location.hash) return;
    setLinkCode(location.hash.slice(1));
    history.replaceState(history.state, "", "/pair");
  }
  take();
  addEventListener("hashchange", take);
}
