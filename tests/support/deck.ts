import { existsSync } from "node:fs";
import { onTestFinished } from "vitest";
import { evidenceIn } from "./evidence.ts";
import { createSandbox, type SandboxOptions } from "./sandbox.ts";
import { startServer } from "./server.ts";

/** A sandbox that is cleaned up when the test ends. A failure is told what the server last knew. */
export async function testSandbox(options?: SandboxOptions) {
  const sandbox = await createSandbox(options);
  onTestFinished(({ task }) => {
    const failure = task.result?.errors?.[0];
    if (failure && existsSync(sandbox.dataDir)) failure.message += `\n\n${evidenceIn(sandbox)}`;
    return sandbox.dispose();
  });
  return sandbox;
}

/** The usual start: hooks installed, the server up, and one `full` device paired. */
export async function startDeck(options: SandboxOptions & { args?: string[] } = {}) {
  const sandbox = await testSandbox(options);
  const [hooks, server] = await Promise.all([
    sandbox.pocketdeck("hooks", "install"),
    startServer(sandbox, options.args),
  ]);
  if (hooks.code) throw new Error(hooks.stderr);
  return { sandbox, model: sandbox.model, server, phone: await server.pair() };
}
