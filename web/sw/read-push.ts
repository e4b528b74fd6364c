import type { PushPayload } from "../../shared/push/contract.ts";

export interface Shown {
  title: string;
  body: string;
  path: string;
  tag?: string;
  badge?: number;
}

const UNREADABLE: Shown = { title: "pocketdeck", body: "Open the inbox to see what waits.", path: "/inbox" };

/** Always gives something to show: iOS ends a subscription whose pushes show nothing. */
export function readPush(text = ""): Shown {
  try {
    const { title, body, tag, navigate, app_badge } = (JSON.parse(text) as PushPayload).notification;
    return {
      title: title || UNREADABLE.title,
      body,
      tag,
      path: new URL(navigate).pathname,
      badge: app_badge,
    };
  } catch {
    return UNREADABLE;
  }
}
