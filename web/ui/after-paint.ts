const waiting = new Set<() => void>();
let frame = 0;

/** Does at once, and in order, all that waits for the paint. */
export function catchUp(): void {
  cancelAnimationFrame(frame);
  for (const work of waiting) {
    waiting.delete(work);
    work();
  }
}

/**
 * For work that wakes the server, which shares this machine's cores with the page and would hold up
 * the frame that the person is waiting for. Work that already waits is done once.
 */
export function afterPaint(work: () => void): void {
  const isFirst = !waiting.size;
  waiting.add(work);
  if (document.hidden) catchUp();
  else if (isFirst)
    frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(catchUp);
    });
}

export function painted(): Promise<void> {
  return new Promise(afterPaint);
}

// A hidden page gets no frames.
document.addEventListener("visibilitychange", catchUp);
