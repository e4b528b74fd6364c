import { existsSync, readFileSync } from "node:fs";
import type { Baton } from "../../shared/loop/baton.ts";
import { type Round, RoundRecord } from "../../shared/loop/contract.ts";
import { parseJson } from "../platform/json.ts";
import { BUS, busPath, namesIn, type Place, ROUND_DOCUMENTS, readBusFile, roundFile } from "./bus.ts";
import type { Answerer } from "./gate-item.ts";
import type { TrustedFiles } from "./trusted-files.ts";

function parseRecord(text: string | null): RoundRecord {
  return parseJson(text ?? "", RoundRecord) ?? RoundRecord.parse({});
}

export function readRecord(files: TrustedFiles, place: Place): RoundRecord {
  return parseRecord(files.read(roundFile(place, "round.json")));
}

export function recordOnDisk(repo: string, place: Place): RoundRecord {
  return parseRecord(readBusFile(repo, roundFile(place, "round.json")));
}

export function addToRecord(files: TrustedFiles, place: Place, facts: Partial<RoundRecord>): void {
  const path = roundFile(place, "round.json");
  const record = { ...parseRecord(files.readLatest(path)), ...facts };
  files.write(path, `${JSON.stringify(record, null, 2)}\n`);
}

export const attachedLine = (file: string): string => `Attached: ${BUS}/${file}`;

/** Adds what a person chose to the round's `gates.md`. */
export function logAnswer(
  files: TrustedFiles,
  place: Place,
  { question, label, note, by }: { question: string; label: string; note: string; by: Answerer },
): void {
  if (!place.ticket) return;
  const path = roundFile(place, "gates.md");
  const entry = `## ${question}\n\n**${label}**, by ${by.deviceName}, ${new Date().toISOString()}\n\n${note}`;
  files.write(path, `${files.readLatest(path) ?? ""}${entry.trim()}\n\n`);
}

/** Oldest first. */
export function roundNumbers(repo: string, ticket: string | null): number[] {
  return namesIn(repo, `tickets/${ticket}`)
    .flatMap((name) => /^round-([1-9]\d*)$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/** The files that came with an answer. One that was uploaded and then removed from the form is left out. */
function attachmentsOf(repo: string, place: Place): string[] {
  const log = busPath(repo, roundFile(place, "gates.md"));
  const names = namesIn(repo, roundFile(place, "attachments"));
  const answers = names.length && existsSync(log) ? readFileSync(log, "utf8") : "";
  return names
    .map((name) => roundFile(place, `attachments/${name}`))
    .filter((path) => answers.includes(attachedLine(path)));
}

/** Oldest first. */
export function listRounds(repo: string, ticket: string | null, baton: Baton): Round[] {
  const isOpen = ticket === baton.ticket && baton.state !== "done";
  return roundNumbers(repo, ticket).map((round) => {
    const place = { ticket, round };
    const record = recordOnDisk(repo, place);
    // Earlier versions wrote "accept" before the device check.
    if (isOpen && record.verdict === "accept" && baton.gate?.kind === "device") record.verdict = "check";
    const paths = ROUND_DOCUMENTS.map((name) => roundFile(place, name));
    const documents = paths.filter((path) => existsSync(busPath(repo, path)));
    return { ...record, round, documents, attachments: attachmentsOf(repo, place) };
  });
}
