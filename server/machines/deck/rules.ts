import { createHash } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { HomeRules } from "../../../shared/inbox/rules/contract.ts";
import { RETRY_RULES_MS, SHARE_RULES_MS } from "../../../shared/machines/deck/limits.ts";
import { forOtherMachines } from "../../inbox/rules/portable.ts";
import { jsonFile } from "../../platform/json-file.ts";
import type { Core } from "../../transport/core.ts";
import { HOME_RULES } from "./messages.ts";
import type { DeckParts } from "./parts.ts";

const digestOf = (copy: HomeRules): string =>
  createHash("sha256").update(JSON.stringify(copy)).digest("base64url");

/** At the home: keeps each machine's copy of the rules for all projects current, and says whose is not. */
export function shareRules(core: Core, { machines, others, ruleBook }: DeckParts): void {
  const { api, link, log } = core;
  const allMachines = (): string[] => machines.all().map(({ id }) => id);
  const makeCopy = (): HomeRules => ({
    rules: forOtherMachines(ruleBook.own()),
    locked: api.admission.isLockedHere(),
  });
  const file = jsonFile(
    join(core.home, "rules-on-machines.json"),
    z.array(z.tuple([z.string(), z.string()])),
    log,
  );
  /** What each machine is known to hold. While a copy is on its way, that is not known. */
  const held = new Map(file.read());
  const sending = new Map<string, Promise<void>>();
  const retries = new Map<string, NodeJS.Timeout>();

  const isBehind = (machine: string): boolean => held.get(machine) !== digestOf(makeCopy());

  function publish(machine: string): void {
    if (machines.find(machine) && isBehind(machine)) link.put("rulesBehind", { id: machine });
    else link.remove("rulesBehind", machine);
  }

  async function send(machine: string): Promise<void> {
    clearTimeout(retries.get(machine));
    if (!others.isReady(machine)) return;
    const copy = makeCopy();
    if (isBehind(machine) && held.delete(machine)) file.tryWrite([...held]);
    try {
      await others.ask(machine, HOME_RULES, copy);
      held.set(machine, digestOf(copy));
      file.tryWrite([...held]);
    } catch (err) {
      log.warn({ err, machine }, "a machine did not take the rules");
      retries.set(machine, setTimeout(() => update(machine), RETRY_RULES_MS).unref());
    }
    publish(machine);
  }

  /** One copy at a time, so that an older one cannot arrive last. */
  function update(machine: string): Promise<void> {
    const done = (sending.get(machine) ?? Promise.resolve()).then(() => send(machine));
    sending.set(machine, done);
    return done;
  }

  link.provide("rulesBehind", () =>
    allMachines()
      .filter(isBehind)
      .map((id) => ({ id })),
  );
  machines.on("up", ({ id }) => publish(id));
  // Sent on every new link, since the machine may have lost its data.
  others.on("ready", update);
  others.on("removed", (machine) => {
    sending.delete(machine);
    if (held.delete(machine)) file.tryWrite([...held]);
    link.remove("rulesBehind", machine);
  });

  async function spread(): Promise<void> {
    const behind = allMachines().filter(isBehind);
    for (const machine of allMachines()) publish(machine);
    await Promise.race([Promise.all(behind.map(update)), sleep(SHARE_RULES_MS, null, { ref: false })]);
  }
  ruleBook.afterChange = spread;

  let lockSpreading = Promise.resolve();
  const spreadLock = (): void => {
    lockSpreading = spread();
  };
  api.sockets.on("lockedOut", spreadLock).on("unlocked", spreadLock);
  api.admission.unawareOfLock = async () => {
    await lockSpreading;
    const hasOwnLock = (id: string): boolean => others.get(id).fault?.code === "machine_locked";
    return machines.all().flatMap(({ id, name }) => (isBehind(id) && !hasOwnLock(id) ? name : []));
  };
}

/** On a machine. The home's lock comes with its rules, and holds here too: a lost phone may be paired with both. */
export function takeRulesFromHome({ api }: Core, { home, toHome, ruleBook }: DeckParts): void {
  api.admission.isHomeLocked = () => ruleBook.isHomeLocked();
  toHome.answer(HOME_RULES, (copy) => {
    // Each new link brings a copy, which must not void a code that was made for after the unlock.
    if (copy.locked && !ruleBook.isHomeLocked()) api.sockets.lockOut();
    ruleBook.copyFromHome(copy);
    return { ok: true } as const;
  });
  // A home that is out of reach must not keep this machine locked for good.
  api.sockets.on("unlocked", () => home.current()?.state !== "up" && ruleBook.forgetHomesLock());
}
