import type { PushedCard } from "../../../shared/inbox/push/card.ts";
import type { PushPayload, PushPreferences } from "../../../shared/inbox/push/contract.ts";
import { MAX_PAYLOAD_BYTES } from "../../../shared/inbox/push/limits.ts";
import { maskSecrets } from "../../platform/mask-secrets.ts";
import { packCard } from "./card.ts";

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
  /** No device is told of one item twice. Another machine's notice always has one, under that machine's name. */
  itemId?: string;
  /** Replies that come together are one push. */
  isReply?: boolean;
  /** The other machine that it comes from. */
  machine?: string;
  /** Its item as it is now, for a device that may read all that `full` does, or for any other. */
  cards?(readsAll: boolean): PushedCard[];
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
  /** The link carries the first of them that fits. */
  cards?: PushedCard[];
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

/** Anyone can read a lock screen, so credentials are masked. It does not show the link, which has the card. */
export function buildPayload(notice: Notice, { origin, hideDetails, badge, cards = [] }: Audience): string {
  const title = hideDetails ? "pocketdeck" : shorten(maskSecrets(notice.title), MAX_PAYLOAD_BYTES / 4);
  const link = origin + notice.path;
  const payload = (body: string, fragment = ""): string =>
    JSON.stringify({
      web_push: 8030,
      // Safari has read the badge in each of these two places.
      notification: { title, body, navigate: link + fragment, tag: notice.path, app_badge: badge },
      app_badge: badge,
    } satisfies PushPayload);
  const roomBeside = (body: string): number => MAX_PAYLOAD_BYTES - Buffer.byteLength(payload(body));
  const body = shorten(hideDetails ? notice.discreet : maskSecrets(notice.body), roomBeside(""));
  return payload(body, packCard(cards, roomBeside(body)));
}
