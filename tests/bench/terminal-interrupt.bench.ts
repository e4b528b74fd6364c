import { sleep } from "../support/wait.ts";
import { type Figure, median, timed } from "./figure.ts";
import { type BenchClient, FLOOD, PROMPT, SHELL, SLOW_LINK, withRig } from "./terminal-rig.ts";

/** For ttyd too: now and then tmux stops writing to it before the link is full, and that round is quick. */
const ROUNDS = 9;

async function interruptFloods(client: BenchClient): Promise<number> {
  const samples: number[] = [];
  await client.sees(PROMPT);
  for (let round = 0; round < ROUNDS; round++) {
    client.type(`${FLOOD}\r`);
    // Uneven, so that Ctrl-C falls at a different point of tmux's 100 ms cycle each time.
    await sleep(2000 + round * 13);
    const prompt = client.sees(PROMPT);
    client.type("\x03");
    samples.push(await timed(() => prompt));
    await sleep(400);
  }
  await client.close();
  return median(samples);
}

export default withRig<Figure>(async function* ({ launch, pocketdeck, ttyd }) {
  const value = await interruptFloods((await pocketdeck(await launch(SHELL), SLOW_LINK)).connect());
  const figure = {
    measure: `Ctrl-C to prompt in a flood on the slow link, median of ${ROUNDS}`,
    value,
    unit: "ms",
  };
  yield { ...figure, against: { name: "a round trip", value: SLOW_LINK.roundTripMs }, target: { times: 2 } };
  const peer = await interruptFloods((await ttyd(await launch(SHELL), SLOW_LINK)).connect());
  yield { ...figure, against: { name: "ttyd", value: peer }, target: { times: 1 / 20 } };
});
