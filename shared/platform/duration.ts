const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

/** "12 s", "3 min", "2 h": the largest unit that fits. */
export function formatDuration(ms: number): string {
  const [name, size] = UNITS.find(([, length]) => ms >= length) ?? ["s", 1000];
  return `${Math.floor(Math.max(0, ms) / size)} ${name}`;
}
