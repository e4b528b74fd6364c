import { type Navigator, useIsRouting, useLocation, useNavigate } from "@solidjs/router";
import { createEffect, createSignal } from "solid-js";
import type { Session } from "../../../shared/sessions/contract.ts";
import { member } from "../../client/store.ts";

const [path, setPath] = createSignal(location.pathname);
let navigator: Navigator | undefined;
let isRouting = (): boolean => false;
let lastAsked = "";

/** Lends the router to commands, which run outside any component. */
export function lendRouter(): void {
  const location = useLocation();
  navigator = useNavigate();
  isRouting = useIsRouting();
  createEffect(() => {
    setPath(location.pathname);
    lastAsked = "";
  });
}

export function isTurningPage(): boolean {
  return isRouting();
}

/** While a page still loads, the next key is already meant for it. */
export function currentPath(): string {
  return (isRouting() && lastAsked) || path();
}

export function goTo(href: string): void {
  lastAsked = href;
  navigator?.(href);
}

export function sessionPath(id: string | null): string {
  return id ? `/sessions/${id}` : "/sessions";
}

export function sessionIdIn(href: string): string | null {
  return /^\/sessions\/([^/?#]+)/.exec(href)?.[1] ?? null;
}

/** The session that the address names. */
export function openSession(): Session | undefined {
  return member("sessions", sessionIdIn(path()));
}
