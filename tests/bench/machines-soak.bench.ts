import { measureMachinesSoak } from "../soak/machines-figures.ts";
import type { Figure } from "./figure.ts";

export default async function* (): AsyncIterable<Figure> {
  yield* await measureMachinesSoak({ seed: 1, machines: 3, items: 400, sessions: 18, devices: 3 });
}
