import type { PushPayload } from "../../shared/inbox/push/contract.ts";

export interface Shown {
  title: string;
  body: string;
  /** A path, with any card in its fragment, or a whole URL when the server has moved to another address. */
  target: string;
  tag?: string;
  badge?: number;
}

const UNREADABLE: Shown = {
  title: "pocketdeck",
  body: "Open the inbox to see what waits.",
  target: "/inbox",
};

/** Always gives something to show: iOS ends a subscription whose pushes show nothing. */
export function readPush(text = ""): Shown {
  try {
    const { title, body, tag, navigate, app_badge } = (JSON.parse(text) as PushPayload).notification;
    const { origin, pathname, hash } = new URL(navigate);
    return {
      title: title || UNREADABLE.title,
      body,
      tag,
      target: origin === self.location.origin ? pathname + hash : navigate,
      badge: app_badge,
    };
  } catch {
    return UNREADABLE;
  }
}
