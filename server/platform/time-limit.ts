const STEPS = 10;

/**
 * A time limit on another program's answer. It is counted in steps, so a spell in which this process stood
 * still, and could not read that answer, uses up only one of them. Returns the function that lifts the limit.
 */
export function limitTime(ms: number, onLate: () => void): () => void {
  if (ms === Infinity) return () => {};
  let stepsLeft = STEPS;
  const timer = setInterval(() => {
    if (--stepsLeft > 0) return;
    clearInterval(timer);
    onLate();
  }, ms / STEPS);
  return () => clearInterval(timer);
}
