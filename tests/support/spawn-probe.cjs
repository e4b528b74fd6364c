// Preloaded into a server: notes when each of its child processes starts and exits.
const { subscribe } = require("node:diagnostics_channel");
const { appendFileSync } = require("node:fs");
const { join } = require("node:path");

delete process.env.NODE_OPTIONS;
subscribe("child_process", ({ process: child }) => {
  for (const event of ["spawn", "exit"]) {
    child.once(event, () => {
      const note = { event, at: Date.now(), command: child.spawnargs.slice(0, 5).join(" ") };
      appendFileSync(join(process.env.HOME, "spawns.jsonl"), `${JSON.stringify(note)}\n`);
    });
  }
});
