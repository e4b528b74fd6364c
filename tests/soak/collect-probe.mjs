// Loaded into the server. V8 shrinks its young generation, some 30 MB, at a time of its own choosing,
// which would hide a leak of that size or feign one. SIGUSR2 has it done now.
import { Session } from "node:inspector";

process.on("SIGUSR2", () => {
  const session = new Session();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => setImmediate(() => session.disconnect()));
});
