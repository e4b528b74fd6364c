import { testSandbox } from "../support/deck.ts";
import { createLoop, SUBSCRIBER } from "../support/loop.ts";
import { startPushService } from "../support/push-service.ts";
import { startServer } from "../support/server.ts";

/** A server, a phone that takes pushes, and one repo with a loop. */
export async function startLoopDeck(
  config: object = {},
  env: Record<string, string> = SUBSCRIBER,
  codex = false,
) {
  const sandbox = await testSandbox({ env, codex });
  const pushes = (await startPushService(sandbox)).subscribe();
  const server = await startServer(sandbox);
  const phone = await server.pair();
  await phone.post("/api/push/subscription", pushes.subscription);
  const loop = await createLoop(sandbox, phone, config);
  const pushed = () => pushes.received.map(({ payload }) => payload.notification.body);
  return { sandbox, server, phone, loop, pushes, pushed };
}
