import { AppError } from "../../../shared/errors.ts";
import type { PushStatus } from "../../../shared/inbox/push/contract.ts";
import { MAX_TESTS_IN_FLIGHT } from "../../../shared/inbox/push/limits.ts";
import type { Core } from "../../transport/core.ts";
import { TEST_NOTICE } from "./notice.ts";
import { Notifier } from "./notifier.ts";
import { applyPolicy, type Watched } from "./policy.ts";
import { PushStore } from "./store.ts";
import { checkSubscription } from "./subscriptions.ts";
import { Transport } from "./transport.ts";

export function startPush(core: Core, watched: Watched): Notifier {
  const { api, link } = core;
  const store = new PushStore(core.db);
  const transport = new Transport(core);
  const notifier = new Notifier({
    core,
    store,
    transport,
    badge: () => watched.inbox.pending().length + link.farMembers("inbox").length,
    ownName: () => (link.list("machines").length ? link.list("thisMachine")[0]?.name : undefined),
    readsAll: (id) => watched.devices.find(id)?.role === "full" && !api.admission.needsProof(id),
  });
  const testing: string[] = [];
  applyPolicy(notifier, link, watched);

  function status(deviceId: string): PushStatus {
    const { subscription, preferences } = store.target(deviceId);
    const endpoint = subscription?.endpoint ?? null;
    return { publicKey: transport.publicKey, endpoint, preferences, attempts: store.attempts(deviceId) };
  }

  api.handle("GET /api/push", ({ device }) => status(device.id));
  api.handle("POST /api/push/subscription", ({ device, body, context }) => {
    checkSubscription(body);
    store.subscribe(device.id, body, context.req.header("origin") ?? null);
    return { ok: true };
  });
  api.handle("DELETE /api/push/subscription", ({ device }) => {
    store.unsubscribe(device.id);
    return { ok: true };
  });
  api.handle("PATCH /api/push/preferences", ({ device, body }) => {
    store.prefer(device.id, body);
    return status(device.id);
  });
  api.handle("POST /api/push/test", async ({ device: { id } }) => {
    if (!store.target(id).subscription) throw new AppError("not_subscribed");
    if (testing.filter((other) => other === id).length >= MAX_TESTS_IN_FLIGHT)
      throw new AppError("too_many_tests");
    testing.push(id);
    await notifier.send(id, TEST_NOTICE, []).finally(() => testing.splice(testing.indexOf(id), 1));
    return status(id);
  });

  return notifier;
}
