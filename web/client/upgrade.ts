import { createSignal } from "solid-js";
import { hasUnstoredDraft } from "../ui/draft.ts";

const RELOADED_FOR = "reloadedFor";
const [isOutdated, setOutdated] = createSignal(false);
let checkedBuild: string | undefined;

/** A reload did not bring the server's version, or would lose a draft. The person is then asked. */
export const outdated = isOutdated;

/** The worker may have started this page from an old copy, so only the server's own page can tell. */
async function runsServersBundle(build: string): Promise<boolean> {
  // The query takes the request past the worker's cache.
  const response = await fetch(`/index.html?build=${build}`);
  if (!response.ok) throw new Error("The page did not load.");
  const files = (await response.text()).match(/\/assets\/[\w.-]+/g) ?? [];
  return files.every((file) => document.querySelector(`[src="${file}"], [href="${file}"]`));
}

/** Lets the new worker take over first, or the reload would bring the old copy back. */
export async function reloadApp(): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  await registration?.update().catch(() => {});
  const worker = registration?.installing ?? registration?.waiting;
  while (worker && worker.state !== "activated" && worker.state !== "redundant") {
    await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
  }
  location.reload();
}

/** Reloads, once for each build, if the server hands out another app than the one that is running. */
export async function followBuild(build: string, compatible: boolean): Promise<void> {
  if (build === checkedBuild) return;
  checkedBuild = build;
  try {
    if (compatible && (await runsServersBundle(build))) return sessionStorage.removeItem(RELOADED_FOR);
    if (sessionStorage.getItem(RELOADED_FOR) === build || hasUnstoredDraft()) return void setOutdated(true);
    sessionStorage.setItem(RELOADED_FOR, build);
    await reloadApp();
  } catch {
    // The next snapshot tries again.
    checkedBuild = undefined;
  }
}
