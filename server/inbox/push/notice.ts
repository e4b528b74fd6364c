import type { PushPayload, PushPreferences } from "../../../shared/inbox/push/contract.ts";
import { MAX_PAYLOAD_BYTES } from "../../../shared/inbox/push/limits.ts";
import { maskSecrets } from "../../platform/mask-secrets.ts";

/** Something to tell the paired devices. */
export interface Notice {
  /** The preference that turns it on. `always` is for what a person must not miss. */
  topic: Exclude<keyof PushPreferences, "hideDetails"> | "always";
  title: string;
  body: string;
  /** All that a device that hides details is told. */
  discreet: string;
  /** What a tap opens, such as `/inbox/<id>`. */
  path: string;
  itemId?: string;
  /** The notices that this one stands for. Each is recorded by itself. */
  parts?: Notice[];
  /** Asked before each retry. */
  stillTrue?: () => boolean;
}

const WORKS = "Notifications reach this device.";
export const TEST_NOTICE: Notice = {
  topic: "always",
  title: "Test",
  body: WORKS,
  discreet: WORKS,
  path: "/settings",
};

interface Audience {
  origin: string;
  hideDetails: boolean;
  badge: number;
}

const GRAPHEMES = new Intl.Segmenter();

/** Cuts between characters so that the text takes at most `bytes` inside a JSON string. */
function shorten(text: string, bytes: number): string {
  const size = (part: string): number => Buffer.byteLength(JSON.stringify(part)) - 2;
  if (size(text) <= bytes) return text;
  let kept = "";
  let room = bytes - size("…");
  for (const { segment } of GRAPHEMES.segment(text.slice(0, bytes))) {
    room -= size(segment);
    if (room < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Anyone can read a lock screen, so credentials are masked. */
export function buildPayload(notice: Notice, { origin, hideDetails, badge }: Audience): string {
  const title = hideDetails ? "pocketdeck" : shorten(maskSecrets(notice.title), MAX_PAYLOAD_BYTES / 4);
  const withBody = (body: string): string =>
    JSON.stringify({
      web_push: 8030,
      // Safari has read the badge in each of these two places.
      notification: { title, body, navigate: origin + notice.path, tag: notice.path, app_badge: badge },
      app_badge: badge,
    } satisfies PushPayload);
  return withBody(
    shorten(
      hideDetails ? notice.discreet : maskSecrets(notice.body),
      MAX_PAYLOAD_BYTES - Buffer.byteLength(withBody("")),
    ),
  );
}
