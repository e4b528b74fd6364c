import { createEffect, on } from "solid-js";
import type { LiveItem } from "../../../shared/inbox/summary.ts";
import { ownerName } from "../../client/machines.ts";
import { pendingItems } from "../../client/pending-items.ts";
import { loaded, member } from "../../client/store.ts";
import { createStored } from "../../ui/stored.ts";
import { goTo, sessionPath } from "./route.ts";

export const [playsSound, setPlaysSound] = createStored("alertSound", false);
export const [notifies, setNotifies] = createStored("alertNotification", false);

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.12;

let audio: AudioContext | undefined;

export function chime(): void {
  audio ??= new AudioContext();
  // A browser keeps a page silent until it has been used. Notes queued till then would all sound at once.
  if (navigator.userActivation?.hasBeenActive === false) return;
  audio.resume();
  for (const [at, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + at * NOTE_SECONDS;
    const end = start + 3 * NOTE_SECONDS;
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, end);
    const note = new OscillatorNode(audio, { frequency });
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(end);
  }
}

function notify({ id, title, sessionId }: LiveItem): Notification {
  const path = `/inbox/${id}`;
  const session = member("sessions", sessionId)?.title ?? "pocketdeck";
  const heading = [ownerName(id), session].filter(Boolean).join(" · ");
  // A push for the same item has the same tag, and takes this one's place.
  const notification = new Notification(heading, { body: title, tag: path, icon: "/icon-192.png" });
  notification.onclick = () => {
    focus();
    goTo(sessionId ? sessionPath(sessionId) : path);
  };
  return notification;
}

/** Tells of each item that arrives while the page is open, and takes the notice back when the item ends. */
export function alertOnNewItems(): void {
  const shown = new Map<string, Notification>();
  createEffect(
    on(
      () => (loaded() ? pendingItems() : undefined),
      (items = [], before) => {
        for (const [id, notification] of shown) {
          if (items.some((item) => item.id === id)) continue;
          notification.close();
          shown.delete(id);
        }
        const arrived = before ? items.filter((item) => !before.some(({ id }) => id === item.id)) : [];
        if (arrived.length && playsSound()) chime();
        if (!notifies() || document.hasFocus() || Notification.permission !== "granted") return;
        for (const item of arrived) shown.set(item.id, notify(item));
      },
    ),
  );
}
