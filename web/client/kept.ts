import { createComputed, createMemo, createRoot } from "solid-js";
import { MAX_KEPT_COPIES, MAX_KEPT_MS, PROTOCOL_VERSION } from "../../shared/platform/limits.ts";
import { localNow } from "../ui/clock.ts";
import { createStored, readStored, writeStored } from "../ui/stored.ts";
import { device, may } from "./device.ts";

const PREFIX = "kept:";

/** What the server last said of this device. The times are by the device's own clock. */
interface Terms {
  deviceId: string;
  protocol: number;
  askedAt: number;
  /** Null for a device that needs no passkey. */
  provenForMs: number | null;
}

const [terms, setTerms] = createStored<Terms | null>("keeping", null);

function hold({ deviceId, protocol, askedAt, provenForMs }: Terms): boolean {
  if (deviceId !== device()?.id || protocol !== PROTOCOL_VERSION || !may("full")) return false;
  const elapsed = localNow() - askedAt;
  // A clock that was set back does not lengthen a proof.
  return provenForMs === null || (elapsed >= 0 && elapsed < provenForMs);
}

function trim(count: number): void {
  const newestFirst = Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ key, savedAt: readStored(key)?.savedAt ?? 0 }))
    .sort((a, b) => b.savedAt - a.savedAt);
  for (const [rank, { key, savedAt }] of newestFirst.entries())
    if (rank >= count || Date.now() - savedAt > MAX_KEPT_MS) writeStored(key, null);
}

/** Whether this device may hold copies of what only `full` can read. The moment it may not, they are wiped. */
export const mayKeep = createRoot(() => {
  const allowed = createMemo(() => {
    const known = terms();
    return known !== null && hold(known);
  });
  createComputed(() => trim(allowed() ? MAX_KEPT_COPIES : 0));
  return allowed;
});

export function allowKeeping(given: Omit<Terms, "protocol">): void {
  // Two sets of terms can both hold, and be for different devices.
  if (terms()?.deviceId !== given.deviceId) trim(0);
  setTerms({ ...given, protocol: PROTOCOL_VERSION });
}

/** For when the server has shut this device out, or wants its passkey. */
export function stopKeeping(): void {
  setTerms(null);
}

export function readKept<T>(name: string): T | undefined {
  const copy = mayKeep() ? readStored<T>(PREFIX + name) : undefined;
  return copy && Date.now() - copy.savedAt <= MAX_KEPT_MS ? copy.value : undefined;
}

/** Null removes it. A new copy pushes out the oldest. */
export function keep(name: string, value: unknown): void {
  if (!mayKeep()) return;
  if (localStorage.getItem(PREFIX + name) === null) trim(MAX_KEPT_COPIES - 1);
  writeStored(PREFIX + name, value);
}
