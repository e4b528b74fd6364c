import type { Figure } from "../bench/figure.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { type MachinesSoakSize, soakMachines } from "./machines.ts";

/** Runs the soak over several machines, prints what it did and found, and gives a figure for each kind of fault. */
export async function measureMachinesSoak(
  size: MachinesSoakSize,
  progress?: (done: number) => void,
): Promise<Figure[]> {
  const sandboxes: Sandbox[] = [];
  async function makeSandbox() {
    const sandbox = await createSandbox();
    sandboxes.push(sandbox);
    return sandbox;
  }
  const dispose = () => Promise.all(sandboxes.map((sandbox) => sandbox.dispose()));
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => dispose().then(() => process.exit(1)));

  const { faults, stalest, ...counts } = await soakMachines(makeSandbox, size, progress).finally(dispose);
  for (const [kind, stories] of Object.entries(faults))
    for (const story of stories) console.log(`${kind}: ${story}`);
  console.log(counts);
  return [
    ...Object.entries(faults).map(([measure, { length }]) => ({
      measure,
      value: length,
      unit: "",
      target: { atMost: 0 },
    })),
    {
      measure: "longest that a past card was not marked stale",
      value: stalest.ms,
      unit: "ms",
      target: { atMost: 10_000 },
    },
  ];
}
