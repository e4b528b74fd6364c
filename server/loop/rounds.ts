import { existsSync, readdirSync } from "node:fs";
import { type Round, RoundRecord } from "../../shared/loop/contract.ts";
import { parseJson } from "../core/json.ts";
import { busPath, type Place, ROUND_DOCUMENTS, readBusFile, roundFile, safeName, ticketFile } from "./bus.ts";
import type { TrustedFiles } from "./trusted-files.ts";

const MAX_SLUG_CHARACTERS = 40;

function parseRecord(text: string | null): RoundRecord {
  return parseJson(text ?? "", RoundRecord) ?? RoundRecord.parse({});
}

function namesIn(repo: string, folder: string): string[] {
  return existsSync(busPath(repo, folder)) ? readdirSync(busPath(repo, folder)) : [];
}

export function readRecord(files: TrustedFiles, place: Place): RoundRecord {
  return parseRecord(files.read(roundFile(place, "round.json")));
}

export function addToRecord(files: TrustedFiles, place: Place, facts: Partial<RoundRecord>): void {
  const record = { ...readRecord(files, place), ...facts };
  files.write(roundFile(place, "round.json"), `${JSON.stringify(record, null, 2)}\n`);
}

/** The rounds of the baton's ticket, oldest first. */
export function listRounds(repo: string, { ticket }: Place): Round[] {
  const numbers = namesIn(repo, `tickets/${ticket}`).flatMap(
    (name) => /^round-([1-9]\d*)$/.exec(name)?.[1] ?? [],
  );
  return numbers
    .map(Number)
    .sort((a, b) => a - b)
    .map((round) => {
      const paths = ROUND_DOCUMENTS.map((name) => roundFile({ ticket, round }, name));
      const documents = paths.filter((path) => existsSync(busPath(repo, path)));
      return {
        ...parseRecord(readBusFile(repo, roundFile({ ticket, round }, "round.json"))),
        round,
        documents,
      };
    });
}

/** Files a new ticket under a name such as "007-fix-the-login", and returns that. */
export function addTicket(files: TrustedFiles, text: string): string {
  const last = Math.max(
    0,
    ...namesIn(files.repo, "tickets").map((name) => Number(/^\d{1,6}(?!\d)/.exec(name)?.[0] ?? 0)),
  );
  const title = Array.from(safeName(text.split("\n", 1)[0] ?? "").toLowerCase()).slice(
    0,
    MAX_SLUG_CHARACTERS,
  );
  const ticket = `${String(last + 1).padStart(3, "0")}-${title.join("")}`.replace(/[-.]+$/, "");
  files.forgetTickets();
  files.write(ticketFile({ ticket, round: 0 }), `${text.replaceAll("\r\n", "\n")}\n`);
  return ticket;
}
