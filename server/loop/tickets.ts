import { existsSync } from "node:fs";
import type { Baton } from "../../shared/loop/baton.ts";
import type { TicketSummary } from "../../shared/loop/contract.ts";
import { busPath, formatBaton, leftBatonFile, namesIn, safeName, ticketFile } from "./bus.ts";
import { recordOnDisk, roundNumbers } from "./rounds.ts";
import type { TrustedFiles } from "./trusted-files.ts";

const MAX_SLUG_CHARACTERS = 40;
const BY_NUMBER = new Intl.Collator("en", { numeric: true });

/** Newest first. */
export function ticketNames(repo: string): string[] {
  return namesIn(repo, "tickets")
    .filter((ticket) => existsSync(busPath(repo, ticketFile({ ticket, round: 0 }))))
    .sort((a, b) => BY_NUMBER.compare(b, a));
}

export function listTickets(repo: string, baton: Baton): TicketSummary[] {
  return ticketNames(repo).map((name) => {
    if (name === baton.ticket) return { name, isDone: baton.state === "done", canReopen: false };
    const canReopen = existsSync(busPath(repo, leftBatonFile(name)));
    const last = recordOnDisk(repo, { ticket: name, round: roundNumbers(repo, name).at(-1) ?? 0 });
    return { name, isDone: !canReopen && last.verdict === "accept" && !last.failedOnDevice, canReopen };
  });
}

/** Before the baton goes to another ticket. An unfinished one keeps its place and its findings. */
export function leaveTicket(files: TrustedFiles, baton: Baton): void {
  if (!baton.ticket) return;
  if (baton.state === "done") files.forgetTicket(baton.ticket);
  else files.write(leftBatonFile(baton.ticket), formatBaton(baton));
}

/** Files a new ticket under a name such as "007-fix-the-login", and returns that. */
export function addTicket(files: TrustedFiles, text: string): string {
  const numbers = namesIn(files.repo, "tickets").map((name) => Number(/^\d{1,6}(?!\d)/.exec(name)?.[0] ?? 0));
  const number = String(Math.max(0, ...numbers) + 1).padStart(3, "0");
  const title = Array.from(safeName(text.split("\n", 1)[0] ?? "").toLowerCase());
  const ticket = `${number}-${title.slice(0, MAX_SLUG_CHARACTERS).join("")}`.replace(/[-.]+$/, "");
  files.write(ticketFile({ ticket, round: 0 }), `${text.replaceAll("\r\n", "\n")}\n`);
  return ticket;
}
