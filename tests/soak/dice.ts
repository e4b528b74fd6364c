import { createHash } from "node:crypto";

/** Seeded chance. Each name has a stream of its own, so timing does not change what is drawn for it. */
export function diceFor(seed: number, name: string) {
  let drawn = 0;
  const next = () =>
    createHash("sha256").update(`${seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (odds: number) => next() < odds,
    between: (low: number, high: number) => low + next() * (high - low),
    pick: <T>(choices: readonly T[]) => choices[Math.floor(next() * choices.length)] as T,
  };
}

export type Dice = ReturnType<typeof diceFor>;
