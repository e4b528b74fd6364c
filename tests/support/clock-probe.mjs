// Loaded into the server by `settableClock`. Shifts the wall clock by the seconds in a file.
import childProcess from "node:child_process";
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const file = new URL(import.meta.url).searchParams.get("file");
const aheadMs = () => Number(readFileSync(file, "utf8")) * 1000;

const RealDate = Date;
const now = () => RealDate.now() + aheadMs();
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, type) => Reflect.construct(target, args.length ? args : [now()], type),
  get: (target, name) => (name === "now" ? now : target[name]),
});

// On Linux, `ps` works start times out from the wall clock, so they all move with it.
function shiftStart(start) {
  const shifted = new RealDate(RealDate.parse(`${start} UTC`) + aheadMs());
  const [weekday, day, month, year, time] = shifted.toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${time} ${year}`;
}

const { execFile } = childProcess;
childProcess.execFile = (program, args, options, done) =>
  program === "ps" && process.platform === "linux"
    ? execFile(program, args, options, (error, table, stderr) =>
        done(error, table.replace(/\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}/g, shiftStart), stderr),
      )
    : execFile(program, args, options, done);
syncBuiltinESMExports();
