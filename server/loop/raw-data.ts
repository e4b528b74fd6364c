import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { MAX_RAW_DATA_BYTES } from "../../shared/loop/limits.ts";
import { type Place, roundFile, writeBusFile } from "./bus.ts";
import { BadOutput, type Report } from "./results.ts";

// Data is searched only for a conclusion this long. A shorter one, such as "12 passed", can be honest output.
const TELLING_CHARACTERS = 24;

function readData(repo: string, folders: string[], path: string, room: number): Buffer {
  const typed = resolve(repo, path);
  const file = existsSync(typed) && realpathSync(typed);
  if (!file || !statSync(file).isFile()) throw new BadOutput(`The raw data ${path} is not a file.`);
  if (!folders.some((folder) => file.startsWith(`${folder}/`)))
    throw new BadOutput(`The raw data ${path} is outside the repo and the build folder.`);
  if (statSync(file).size > room)
    throw new BadOutput(`With ${path}, the raw data is larger than ${MAX_RAW_DATA_BYTES / 2 ** 20} MB.`);
  return readFileSync(file);
}

/** Copies a report's data into its round. Returns where each path of the report now lies in `_bus`. */
export function keepRawData(
  repo: string,
  buildDir: string,
  place: Place,
  report: Report,
): Map<string, string> {
  const folders = [repo, resolve(repo, buildDir)].filter(existsSync).map((folder) => realpathSync(folder));
  const kept = new Map<string, string>();
  let room = MAX_RAW_DATA_BYTES;
  for (const path of new Set(report.figures.flatMap(({ data }) => data))) {
    const content = readData(repo, folders, path, room);
    room -= content.length;
    if (report.conclusion.length >= TELLING_CHARACTERS && content.includes(report.conclusion))
      throw new BadOutput(`The raw data ${path} holds your conclusion. Give the unedited output.`);
    const copy = roundFile(place, `data/${kept.size + 1}-${basename(path)}`);
    writeBusFile(repo, copy, content);
    kept.set(path, copy);
  }
  return kept;
}
