import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

// Linux and macOS hand out ports from 32768 up, to whoever asks for any. Each worker has a band below that.
const [FIRST, BANDS, BAND_PORTS] = [20_000, 4, 3000];
const band = FIRST + (Number(process.env.VITEST_POOL_ID ?? 0) % BANDS) * BAND_PORTS;
let next = randomInt(BAND_PORTS);

/** A port that stays free, for a server that binds it later or binds it again. `freePort`'s may be taken meanwhile. */
export async function sparePort(): Promise<number> {
  for (;;) {
    const port = band + (next++ % BAND_PORTS);
    const probe = createServer().listen(port, "127.0.0.1");
    try {
      await once(probe, "listening");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") continue;
      throw error;
    }
    await once(probe.close(), "close");
    return port;
  }
}
