import { createSignal } from "solid-js";

const [tick, setTick] = createSignal(undefined, { equals: false });
const [offset, setOffset] = createSignal(0);
setInterval(() => document.hidden || setTick(), 1000);
document.addEventListener("visibilitychange", () => setTick());

export function setServerTime(serverNow: number): void {
  setOffset(serverNow - Date.now());
}

/** This device's clock, ticking each second. */
export function localNow(): number {
  tick();
  return Date.now();
}

/** The server's clock, which every instant in the contract is by. A phone's own can be minutes off. */
export function serverNow(): number {
  return localNow() + offset();
}
