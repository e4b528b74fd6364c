import { sleep } from "../support/wait.ts";
import { type Figure, medians } from "./figure.ts";
import { type BenchClient, ECHO, echoOf, PROMPT, SHELL, SLOW_LINK, withRig } from "./terminal-rig.ts";

const firstScreenOf = (way: { connect(): BenchClient }) => async () => {
  await sleep(200);
  const start = performance.now();
  const client = way.connect();
  await client.sees(PROMPT);
  const took = performance.now() - start;
  await client.close();
  return took;
};

export default withRig<Figure>(async function* ({ launch, pocketdeck, ttyd }) {
  const clients: BenchClient[] = [];
  for (const relay of [pocketdeck, ttyd]) {
    const client = (await relay(await launch(ECHO))).connect();
    await client.sees(PROMPT);
    clients.push(client);
  }
  await sleep(1500);
  const [echo, peerEcho] = await medians(1000, ...clients.map(echoOf));
  yield {
    measure: "key echo on loopback, median of 1000",
    value: echo,
    unit: "ms",
    against: { name: "ttyd", value: peerEcho },
    target: { times: 1.6 },
  };

  const pane = await launch(SHELL);
  await pane.press("ls -l /usr/bin | head -50", "Enter");
  await pane.sees(`\n${PROMPT}`);
  const ways = [await pocketdeck(pane, SLOW_LINK), await ttyd(pane, SLOW_LINK)];
  const [first, peerFirst] = await medians(11, ...ways.map(firstScreenOf));
  yield {
    measure: "connect to first screen on the slow link, median of 11",
    value: first,
    unit: "ms",
    against: { name: "ttyd", value: peerFirst },
    target: { times: 0.6 },
  };
});
