import { cachedDataVersionTag } from "node:v8";
import { expect, onTestFinished, test, vi } from "vitest";
import { Relay } from "../../server/terminal/relay.ts";

// The tag is a hash of V8's version and of each flag that is not at its default.
test.runIf(/^2[02]\./.test(process.versions.node))("V8 compiles early only while someone types", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const relay = new Relay({ onOutput() {} } as never, {} as never);
  const usual = cachedDataVersionTag();

  for (let burst = 0; burst < 2; burst++) {
    for (let key = 0; key < 10; key++) {
      relay.expectEcho();
      vi.advanceTimersByTime(700);
      expect(cachedDataVersionTag()).not.toBe(usual);
    }
    vi.advanceTimersByTime(2000);
    expect(cachedDataVersionTag()).toBe(usual);
    expect(vi.getTimerCount()).toBe(0);
  }
});
