import { expect, onTestFinished, test, vi } from "vitest";
import { findSocket } from "../../../server/agents/codex/app-server/connection.ts";
import { testSandbox } from "../../support/deck.ts";
import { startStandIn } from "./stand-in.ts";

test("an app server's socket is found only by the user who owns it", async () => {
  const sandbox = await testSandbox();
  await startStandIn(sandbox);
  expect(await findSocket(sandbox.codexDir)).toMatch(/stand-in\.sock$/);

  const anotherUser = process.getuid() + 1;
  const asAnotherUser = vi.spyOn(process, "getuid").mockReturnValue(anotherUser);
  onTestFinished(() => asAnotherUser.mockRestore());
  expect(await findSocket(sandbox.codexDir)).toBeUndefined();
});
