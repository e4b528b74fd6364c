import { join } from "node:path";
import { z } from "zod";
import { isSummary } from "../../../shared/inbox/is-summary.ts";
import type { PushedCard } from "../../../shared/inbox/push/card.ts";
import { MAX_NOTICES_A_MINUTE, MAX_WAITING_NOTICES } from "../../../shared/machines/deck/limits.ts";
import { farId } from "../../../shared/machines/ids.ts";
import { cardsFor, headCard } from "../../inbox/push/card.ts";
import type { Notice } from "../../inbox/push/notice.ts";
import { steadyNow } from "../../platform/clock.ts";
import { jsonFile } from "../../platform/json-file.ts";
import { maskSecrets } from "../../platform/mask-secrets.ts";
import type { Core } from "../../transport/core.ts";
import { NOTICE, NOTICE_DONE } from "./messages.ts";
import type { DeckParts } from "./parts.ts";

const MINUTE_MS = 60_000;

type Received = z.output<typeof NOTICE.schema>;

/** A machine's notice, with the home's names for what it is about. */
function toNotice(
  { others, machines }: DeckParts,
  machine: string,
  { id, item, ...notice }: Received,
): Notice {
  const [, page, subject] = /^\/(inbox|sessions|loops)\/(.+)/.exec(notice.path) ?? [];
  const about = farId(machine, subject ?? "");
  const common = {
    ...notice,
    machine: machines.find(machine)?.name ?? machine,
    discreet: maskSecrets(notice.discreet),
    path: page ? `/${page}/${about}` : `${notice.path}?machine=${machine}`,
    itemId: farId(machine, id),
  };
  if (page === "sessions") {
    const state = (): string | undefined => others.find("sessions", about)?.state;
    const told = state();
    return { ...common, stillTrue: () => state() === told };
  }
  if (page !== "inbox") return common;

  function cards(readsAll: boolean): PushedCard[] {
    const live = others.find("inbox", about);
    if (!live) return [];
    const session = others.find("sessions", live.sessionId);
    // Live state has the newer copy, but only the start of a reply and none of a large detail.
    if (!isSummary(live) && live.kind !== "reply") return cardsFor(live, session, readsAll);
    if (item) return cardsFor(item, session, readsAll);
    return isSummary(live) ? [headCard(live, session, live.omitted.bytes)] : cardsFor(live, session, false);
  }
  return { ...common, cards, stillTrue: () => others.find("inbox", about)?.status === "pending" };
}

/** At the home: pushes each machine's notices once, however often a cut or a restart makes it send them. */
export function pushForMachines(core: Core, parts: DeckParts): void {
  const { others, notifier } = parts;
  const file = jsonFile(
    join(core.home, "notices-from-machines.json"),
    z.array(z.tuple([z.string(), z.array(z.string())])),
    core.log,
  );
  /** By machine. It can send again no more notices than it holds, so that many are remembered. */
  const done = new Map(file.read());
  const underWay = new Map<string, Set<string>>();
  const minutes = new Map<string, { endsAt: number; count: number }>();

  async function waitForRoom(machine: string): Promise<void> {
    for (;;) {
      const last = minutes.get(machine);
      const minute = last && last.endsAt > steadyNow() ? last : { endsAt: steadyNow() + MINUTE_MS, count: 0 };
      minutes.set(machine, minute);
      if (++minute.count <= MAX_NOTICES_A_MINUTE) return;
      await notifier.pause(minute.endsAt - steadyNow());
    }
  }

  async function push(machine: string, received: Received): Promise<void> {
    const notice = toNotice(parts, machine, received);
    await waitForRoom(machine);
    if (notice.stillTrue?.() !== false) await notifier.notify(notice);
    done.set(machine, [...(done.get(machine) ?? []), received.id].slice(-MAX_WAITING_NOTICES));
    file.tryWrite([...done]);
  }

  /** A notice is under way until the machine has heard that it is done, so one that never replies piles up no calls. */
  async function receive(machine: string, received: Received): Promise<void> {
    const { id } = received;
    const ids = underWay.get(machine) ?? new Set();
    underWay.set(machine, ids);
    if (ids.has(id) || ids.size >= MAX_WAITING_NOTICES) return;
    ids.add(id);
    try {
      if (!done.get(machine)?.includes(id)) await push(machine, received);
      // If this is lost, the machine sends the notice again.
      await others.ask(machine, NOTICE_DONE, { id }).catch(() => {});
    } finally {
      ids.delete(id);
    }
  }

  others.hear(NOTICE, (machine, received) => void receive(machine, received));
  others.on("removed", (machine) => {
    if (done.delete(machine)) file.tryWrite([...done]);
  });
}
