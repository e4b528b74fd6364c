import { readFileSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { DEAF_MS } from "../../server/agents/claude/screen/screen.ts";
import { type AgentDeck, startAgentDeck } from "../support/agent-deck.ts";
import { startClaude } from "../support/claude.ts";
import { startCodex } from "../support/codex.ts";
import { bash } from "../support/model.ts";
import { sleep, until } from "../support/wait.ts";
import { type Figure, median } from "./figure.ts";

const ROUNDS = 9;
/** Codex holds back a dialog for a second after the person has typed. */
const THINKING_MS = 1500;
/** A word that both agents' dialogs have, and nothing before them. */
const DIALOG = "proceed";

/** When the pane next draws a dialog, going by a copy of its output. */
async function watchForDialog(
  { sandbox, pane }: AgentDeck,
  name: string,
): Promise<{ shownAt: Promise<number> }> {
  const copy = sandbox.write(join(sandbox.root, `${name}.output`), "");
  const shownAt = new Promise<number>((resolve) => {
    const watcher = watch(copy, { persistent: false }, () => {
      if (!readFileSync(copy, "utf8").includes(DIALOG)) return;
      resolve(Date.now());
      watcher.close();
    });
  });
  await sandbox.tmux("pipe-pane", "-t", pane.id, `cat >> '${copy}'`);
  return { shownAt };
}

async function timeRequest(deck: AgentDeck, name: string) {
  await deck.state("idle");
  const { shownAt } = await watchForDialog(deck, name);
  await deck.play(() => sleep(THINKING_MS, bash(`touch ${name}`)));
  // Polling meanwhile would compete with what is measured.
  await sleep(THINKING_MS + 1500);
  const item = await deck.phone.item(name);
  const push = await until(() =>
    deck.pushes.received.find(({ payload }) => JSON.stringify(payload).includes(name)),
  );
  const toPush = push.at - (await shownAt);
  await sleep(DEAF_MS);
  const start = Date.now();
  await deck.phone.answer(item, { decision: "allow" });
  const ranAt = await until(() => statSync(join(deck.sandbox.project, name)).mtimeMs, { everyMs: 20 });
  return { toPush, toRunning: ranAt - start };
}

/** The same request of each real agent, by turns. */
export default async function* (): AsyncIterable<Figure> {
  const decks: AgentDeck[] = [];
  try {
    decks.push(await startAgentDeck(startCodex, { codex: true }));
    decks.push(await startAgentDeck(startClaude));
    const [codex, claude] = [[], []];
    for (let round = 1; round <= ROUNDS; round++) {
      codex.push(await timeRequest(decks[0], `file-${round}.txt`));
      claude.push(await timeRequest(decks[1], `file-${round}.txt`));
    }
    for (const [key, measure] of [
      ["toPush", "Codex's dialog drawn to push received"],
      ["toRunning", "answer sent to Codex's command running"],
    ]) {
      const [value, peer] = [codex, claude].map((times) => median(times.map((one) => one[key])));
      yield {
        measure,
        value,
        unit: "ms",
        against: { name: "Claude Code", value: peer },
        target: { times: 1.5 },
      };
    }
  } finally {
    await Promise.all(decks.map(({ sandbox }) => sandbox.dispose()));
  }
}
