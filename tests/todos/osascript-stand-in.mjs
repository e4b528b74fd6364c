// `osascript`, with the Reminders of a scratch home kept in a file.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { emptyWorld, runOsascript } from "./reminders-model.mjs";

const { HOME } = process.env;
const path = `${HOME}/reminders.json`;
while (existsSync(`${HOME}/reminders-hang`)) await sleep(50);

const faultPath = `${HOME}/reminders-fault.json`;
const world = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : emptyWorld();
world.fault = existsSync(faultPath) ? JSON.parse(readFileSync(faultPath, "utf8")) : null;
try {
  process.stdout.write(runOsascript(world, process.argv.slice(2)));
} catch (error) {
  console.error(`execution error: Error: ${error.message}`);
  process.exitCode = 1;
}
writeFileAtomic.sync(path, JSON.stringify(world));
