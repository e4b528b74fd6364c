import { sleep } from "../support/wait.ts";
import { type Figure, median, timed } from "./figure.ts";
import { type BenchClient, FLOOD, PROMPT, SHELL, SLOW_LINK, withRig } from "./terminal-rig.ts";

async function interruptFloods(client: BenchClient, rounds: number): Promise<number> {
  const samples: number[] = [];
  await client.sees(PROMPT);
  for (let round = 0; round < rounds; round++) {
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
  const value = await interruptFloods((await pocketdeck(await launch(SHELL), SLOW_LINK)).connect(), 9);
  const figure = { measure: "Ctrl-C to prompt in a flood on the slow link, median of 9", value, unit: "ms" };
  yield { ...figure, against: { name: "a round trip", value: SLOW_LINK.roundTripMs }, target: { times: 2 } };
  const peer = await interruptFloods((await ttyd(await launch(SHELL), SLOW_LINK)).connect(), 3);
  yield { ...figure, against: { name: "ttyd, median of 3", value: peer }, target: { times: 1 / 20 } };
});
