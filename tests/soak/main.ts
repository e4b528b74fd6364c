// npm run soak -- [--seed N] [--sessions N] [--prompts N] [--trouble N] [--machines N]
// `prompts` counts requests and replies. With `--trouble 3`, all but the restarts come three times as often.
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { describeFigure, type Figure, isMet } from "../bench/figure.ts";
import { createSandbox } from "../support/sandbox.ts";
import { measureMachinesSoak } from "./machines-figures.ts";
import { soak } from "./soak.ts";

const { values } = parseArgs({
  options: {
    sessions: { type: "string", default: "48" },
    seed: { type: "string", default: "1" },
    trouble: { type: "string", default: "1" },
    machines: { type: "string", default: "1" },
    prompts: { type: "string", default: "10000" },
  },
});
const size = {
  seed: Number(values.seed),
  items: Number(values.prompts),
  sessions: Number(values.sessions),
  trouble: Number(values.trouble),
  devices: 5,
  restMs: 10_000,
};
console.log(
  `seed ${size.seed}: ${size.items} requests and replies, ${size.sessions} sessions, ${size.devices} devices`,
);

let told = 0;
function progress(count: number) {
  if (count - told < size.items / 20) return;
  told = count;
  console.log(`  ${count} after ${Math.round(process.uptime())} s, load ${loadavg()[0]}`);
}

const machines = Number(values.machines);
if (machines > 1) {
  const figures = await measureMachinesSoak({ ...size, machines }, progress);
  for (const figure of figures) console.log(describeFigure(figure));
  process.exit(figures.every(isMet) ? 0 : 1);
}

const sandbox = await createSandbox();
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => sandbox.dispose().then(() => process.exit(1)));
const result = await soak(sandbox, size, progress).catch(async (error) => {
  await sandbox.dispose();
  throw error;
});
const { faults, stalest, warm, end, keepEvidence, ...counts } = result;

const figures: Figure[] = [
  ...Object.entries(faults).map(([measure, { length }]) => ({
    measure,
    value: length,
    unit: "",
    target: { atMost: 0 },
  })),
  { measure: "longest that a card was stale", value: stalest.ms, unit: "ms", target: { atMost: 2000 } },
  ...Object.entries(end).map(([measure, value]) => ({
    measure,
    value,
    unit: "",
    against: { name: "the level after warm-up", value: warm[measure] },
    target: { times: 1.1 },
  })),
];
for (const [kind, stories] of Object.entries(faults))
  for (const story of stories) console.log(`${kind}: ${story}`);
if (stalest.ms > 2000) console.log(`stalest: ${stalest.prompt}`);
console.log(counts);
for (const figure of figures) console.log(describeFigure(figure));
const isPassed = figures.every(isMet);
if (!isPassed) console.log(`The steps around each story, and the server's log, are in ${keepEvidence()}`);
await sandbox.dispose();
process.exit(isPassed ? 0 : 1);
