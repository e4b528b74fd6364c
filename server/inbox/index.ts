import type { Device } from "../../shared/access/devices/contract.ts";
import { AppError } from "../../shared/errors.ts";
import type { Answer, Item } from "../../shared/inbox/contract.ts";
import { byUrgency } from "../../shared/inbox/order.ts";
import { roleNeeded } from "../../shared/inbox/role-needed.ts";
import { roleAllows } from "../../shared/platform/roles.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Core } from "../transport/core.ts";
import { answerProblem } from "./check-answer.ts";
import { Inbox } from "./inbox.ts";
import { forEveryRole } from "./live-item.ts";
import { wasShown } from "./shown.ts";

const REFUSALS = {
  pending: "needs_terminal",
  answered: "already_answered",
  "answered-elsewhere": "answered_elsewhere",
  gone: "item_gone",
} as const;

const shownTo = ({ role }: Device, item: Item): Item => (role === "full" ? item : forEveryRole(item));

export function startInbox(core: Core, sessions: Sessions): Inbox {
  const { api, log } = core;
  const inbox = new Inbox(core);
  const { deliveries } = inbox;

  function checkShown(id: string, shown: string | undefined, device: Device): void {
    if (shown === undefined || !inbox.isPending(id)) return;
    const item = inbox.get(id);
    if (!wasShown(item, sessions.find(item.sessionId)?.view, shown))
      throw new AppError("content_changed", undefined, { item: shownTo(device, item) });
  }

  async function send(item: Item, answer: Answer, device: Device, shown?: string): Promise<void> {
    const { id } = item;
    checkShown(id, shown, device);
    const problem = answerProblem(item, answer);
    if (problem) throw new AppError("bad_answer", problem);
    const deliver = await inbox.sourceOf(item)?.prepare(item, answer);
    // Checked again, since the card may have gained a warning while the answer was prepared.
    checkShown(id, shown, device);
    if (
      !deliver ||
      !inbox.claim(id, { answer, deviceId: device.id, deviceName: device.name, delivery: "sending" })
    )
      return;
    const delivery = deliver().catch((err: unknown) => {
      // A stopped tmux is no fault of the server's.
      log[err instanceof AppError ? "warn" : "error"]({ err, item: id }, "an answer could not be delivered");
      return "unconfirmed" as const;
    });
    deliveries.set(
      id,
      delivery.then((result) => inbox.settle(id, result)).finally(() => deliveries.delete(id)),
    );
  }

  api.handle("GET /api/inbox", ({ device }) => ({
    items: inbox
      .pending()
      .sort(byUrgency)
      .map((item) => shownTo(device, item)),
  }));
  api.handle("GET /api/inbox/:id", ({ params, device }) => ({
    item: shownTo(device, inbox.current(params.id)),
  }));
  api.handle("POST /api/inbox/:id/answer", async ({ params: { id }, body, device }) => {
    const { shown, ...answer } = body;
    const asked = inbox.get(id);
    if (!roleAllows(device.role, roleNeeded(asked, answer))) {
      throw new AppError("role_too_low", "Text and lasting permissions need a device with the full role.");
    }
    if (asked.status === "pending") await send(asked, answer, device, shown);
    await deliveries.get(id);
    const item = inbox.current(id);
    // The same answer again, from a device that lost the first reply, gets the same outcome.
    const mine =
      item.outcome?.deviceId === device.id && JSON.stringify(item.outcome.answer) === JSON.stringify(answer);
    if (!mine) throw new AppError(REFUSALS[item.status], undefined, { item: shownTo(device, item) });
    return { item: shownTo(device, item) };
  });

  return inbox;
}
