import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { CalDav } from "../../server/todos/caldav/caldav.ts";
import { appleReminders, osascript } from "../../server/todos/reminders/reminders.ts";
import { testSandbox } from "../support/deck.ts";

vi.mock("../../shared/todos/limits.ts", async (original) => ({
  ...(await original()),
  OSASCRIPT_TIMEOUT_MS: 200,
  CALDAV_TIMEOUT_MS: 200,
}));
afterEach(() => void vi.unstubAllEnvs());

const { signal } = new AbortController();

test("an osascript that is missing, or never ends, is named", async () => {
  const sandbox = await testSandbox();
  rmSync(join(sandbox.bin, "osascript"));
  vi.stubEnv("PATH", sandbox.bin);
  const read = () => appleReminders(osascript(signal)).read("L");
  await expect(read()).rejects.toMatchObject({ code: "osascript_missing" });
  sandbox.write(join(sandbox.bin, "osascript"), "#!/bin/sh\nexec /bin/sleep 600\n", 0o755);
  await expect(read()).rejects.toMatchObject({ code: "reminders_timeout" });
});

test("a CalDAV server that never answers is given up on", async () => {
  const silent = createServer(() => {}).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => silent.close().closeAllConnections());
  const url = `http://127.0.0.1:${(silent.address() as { port: number }).port}`;
  await expect(new CalDav({ url, username: "dev", password: "x" }, signal).read("L")).rejects.toMatchObject({
    code: "caldav_unreachable",
    message: expect.stringContaining("no answer in time"),
  });
});
