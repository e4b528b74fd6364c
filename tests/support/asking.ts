import { existsSync } from "node:fs";
import { join } from "node:path";
import { listProcesses } from "../../server/platform/processes.ts";
import { startClaude } from "./claude.ts";
import { startDeck } from "./deck.ts";
import type { Step } from "./model.ts";

/** A deck with one real Claude Code at its prompt. `play` has the model take some steps. */
export async function startWithClaude(options?: Parameters<typeof startClaude>[1]) {
  const deck = await startDeck();
  const pane = await startClaude(deck.sandbox, options);
  let turn = 0;
  return {
    ...deck,
    pane,
    made: (name: string) => existsSync(join(deck.sandbox.project, name)),
    state: (state: string, reason?: string) =>
      deck.phone.session({ pane: pane.id, state, ...(reason && { reason }) } as object),
    statusOf: async ({ id }: { id: string }) => (await deck.phone.get(`/api/inbox/${id}`)).body.item.status,
    async play(...steps: Step[]) {
      const cue = `Turn ${++turn}.`;
      deck.model.script(cue, ...steps);
      await pane.prompt(cue);
    },
  };
}

/** A command that runs until the test makes the file `gate`, and then makes `result`. */
export const gated = (gate: string, result: string) =>
  `sh -c 'until [ -e ${gate} ]; do sleep 0.1; done; touch ${result}'`;

/** Whether a command waits for this gate. */
export const waitsAt = async (gate: string) =>
  [...(await listProcesses()).values()].some(({ command }) => command.includes(`[ -e ${gate} ]`));
