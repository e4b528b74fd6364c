import { spawnSync } from "node:child_process";

/** One measurement, beside the peer or floor from the same run that its target is stated against. */
export interface Figure {
  measure: string;
  value: number;
  unit: string;
  against?: { name: string; value: number };
  /** `times` and `plus` are relative to `against`; `atMost` stands alone. */
  target: { times: number } | { plus: number } | { atMost: number };
}

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each sampler. They take turns, so that a busy moment weighs on all alike. */
export async function medians(
  rounds: number,
  ...samplers: (() => number | Promise<number>)[]
): Promise<number[]> {
  const samples = samplers.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, sample] of samplers.entries()) samples[at]?.push(await sample());
  }
  return samples.map(median);
}

export const BARE_NODE = 'node -e ""';

/** With no environment: extra CA certificates, for one, would slow the floor down. */
export function timeBareNode(): Promise<number> {
  return timed(() => spawnSync(process.execPath, ["-e", ""], { env: {} }));
}

export function isMet({ value, against, target }: Figure): boolean {
  if ("atMost" in target) return value <= target.atMost;
  const base = against?.value ?? Number.NaN;
  return value <= ("times" in target ? base * target.times : base + target.plus);
}

export function describeFigure(figure: Figure): string {
  const { measure, value, unit, against, target } = figure;
  const amount = (n: number) => `${Number(n.toPrecision(3))} ${unit}`.trim();
  const base = against?.value ?? Number.NaN;
  const result =
    "times" in target
      ? `${Number((value / base).toPrecision(3))} ×, target ${target.times} ×`
      : "plus" in target
        ? `${amount(value - base)} more, target ${amount(target.plus)}`
        : `target ${amount(target.atMost)}`;
  const peer = against ? ` against ${amount(against.value)} for ${against.name}` : "";
  return `${isMet(figure) ? "met   " : "MISSED"}  ${measure}: ${amount(value)}${peer} (${result})`;
}
