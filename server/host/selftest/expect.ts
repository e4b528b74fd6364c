import { SELFTEST_WAIT_MS } from "../../../shared/host/limits.ts";
import { poll } from "../../platform/poll.ts";

const LOOK_EVERY_MS = 50;

/** Waits until `probe` gives something. `what` ends the sentence "Waited in vain for…". */
export async function expectThat<T>(what: string, probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  const found = await poll(async () => probe(), SELFTEST_WAIT_MS, LOOK_EVERY_MS);
  if (!found) throw new Error(`Waited ${SELFTEST_WAIT_MS / 1000} s in vain for ${what}.`);
  return found;
}
