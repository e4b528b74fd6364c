import { launchChromium } from "../support/browser.ts";
import { startCodex } from "../support/codex.ts";
import { startFleet } from "../support/fleet.ts";
import { createSandbox } from "../support/sandbox.ts";
import { idleProcesses, numbered, openDesk } from "./desk.ts";
import type { Figure } from "./figure.ts";

const SESSIONS = 8;

/** Two servers side by side: one with real Codex sessions that have had a turn, and one with none. */
export default async function* (): AsyncIterable<Figure> {
  const [codex, claude, browser] = await Promise.all([
    createSandbox({ codex: true }),
    createSandbox(),
    launchChromium(),
  ]);
  try {
    for (const cwd of numbered(SESSIONS).map((name) => codex.folder(name))) {
      await codex.run("git", ["init"], { cwd });
      await (await startCodex(codex, { cwd, args: ["Hello"] })).sees("Done.");
    }
    await startFleet(claude, numbered(SESSIONS), "idle");
    const desks = await Promise.all([codex, claude].map((sandbox) => openDesk(sandbox, browser, SESSIONS)));
    const [value, withClaude] = await idleProcesses(desks);
    yield {
      measure: `processes started by the server in its busiest idle minute, ${SESSIONS} Codex sessions`,
      value,
      unit: "",
      against: { name: "as many of Claude Code", value: withClaude },
      target: { plus: 0 },
    };
  } finally {
    await browser.close();
    await Promise.all([codex.dispose(), claude.dispose()]);
  }
}
