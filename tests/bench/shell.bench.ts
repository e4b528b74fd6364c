import which from "which";
import { createSandbox } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";
import { type Figure, medians, timed } from "./figure.ts";

const ROUNDS = 9;

export default async function* (): AsyncIterable<Figure> {
  const sandbox = await createSandbox();

  /** From Enter to Claude Code's prompt. With its only session gone, tmux starts anew each time. */
  async function timeStart(command: string): Promise<number> {
    const terminal = openTerminal(sandbox, [which.sync("zsh"), "-i"]);
    terminal.type(`${command}; exit`);
    await terminal.sees("; exit");
    const elapsed = await timed(() => {
      terminal.type("\r");
      return terminal.sees(" mode on", 5);
    });
    const inTmux = await sandbox.tmux("kill-server").then(
      () => true,
      () => false,
    );
    if (inTmux !== (command === "claude")) throw new Error(`"${command}" did not run where it should.`);
    await terminal.close();
    return elapsed;
  }

  try {
    await sandbox.pocketdeck("hooks", "install");
    await sandbox.pocketdeck("shell", "install", "zsh");
    const [value, plain] = await medians(
      ROUNDS,
      () => timeStart("claude"),
      () => timeStart("command claude"),
    );
    const against = { name: "claude without it", value: plain };
    yield {
      measure: "claude to its prompt, through the shell function",
      value,
      unit: "ms",
      against,
      target: { times: 1.4 },
    };
  } finally {
    await sandbox.dispose();
  }
}
