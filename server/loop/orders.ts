// The orders that change a loop's ticket, its acceptance criteria, or who plays a role.
import { AppError } from "../../shared/errors.ts";
import type { Baton } from "../../shared/loop/baton.ts";
import type { Order } from "../../shared/loop/contract.ts";
import { findUserProgram } from "../platform/programs.ts";
import { findingCriterion } from "./briefs.ts";
import { CONFIG_FILE, leftBatonFile, parseBaton, roundFile } from "./bus.ts";
import { parseLoopConfig, ROLE_KEYS, withPlayer } from "./config.ts";
import type { Answerer } from "./gate-item.ts";
import { currentBranch } from "./git.ts";
import type { LoopParts } from "./parts.ts";
import { logAnswer } from "./rounds.ts";
import { addTicket, leaveTicket, ticketNames } from "./tickets.ts";

function idleBaton({ keeper }: LoopParts): Baton {
  const baton = keeper.current();
  if (baton.gate) throw new AppError("wrong_moment", "A gate is open, and nothing runs. Release it first.");
  if (baton.owner !== "human")
    throw new AppError("wrong_moment", `${baton.ticket} is under way. Stop it first.`);
  return baton;
}

export async function startTicket(parts: LoopParts, text: string): Promise<void> {
  const { files, keeper } = parts;
  const branch = await currentBranch(files.repo);
  leaveTicket(files, idleBaton(parts));
  keeper.move({ type: "start", ticket: addTicket(files, text), branch });
}

export function reopenTicket(parts: LoopParts, name: string): void {
  const { files, keeper } = parts;
  idleBaton(parts);
  if (!ticketNames(files.repo).includes(name)) throw new AppError("unknown_ticket");
  keeper.review([leftBatonFile(name)]);
  const text = files.read(leftBatonFile(name));
  if (text === null)
    throw new AppError("wrong_moment", `${name} was not left unfinished for another ticket.`);
  const left = { ...parseBaton(text), ticket: name };
  leaveTicket(files, idleBaton(parts));
  keeper.move({ type: "reopen", left });
  files.write(leftBatonFile(name), null);
}

export async function assignRole(
  { agents, files, keeper }: LoopParts,
  { role, agent: typed, model }: Extract<Order, { type: "assign" }>,
): Promise<void> {
  const { name, label, launching } = agents.named(typed);
  if (!(await findUserProgram(launching.command[0] ?? "")))
    throw new AppError("bad_request", `${label} was not found. ${launching.howToInstall}`);
  if (files.doubted || !keeper.review([CONFIG_FILE]))
    throw new AppError("wrong_moment", "A gate asks whether an edit was yours. Answer that first.");
  const text = files.read(CONFIG_FILE);
  const config = parseLoopConfig(text);
  const kept = agents.playerOf(config, role).agent === name ? config[ROLE_KEYS[role]].model : null;
  files.write(CONFIG_FILE, withPlayer(text ?? "", role, { agent: name, model: model ?? kept }));
}

export function withdrawFinding({ files, keeper }: LoopParts, finding: string, by: Answerer): void {
  const baton = keeper.known;
  if (!baton.findings.includes(finding)) return;
  const instructions = [baton.round, baton.round - 1].map((round) =>
    roundFile({ ...baton, round }, "instruction.md"),
  );
  if (files.doubted || !keeper.review(instructions))
    throw new AppError("wrong_moment", "A gate asks whether an edit was yours. Answer that first.");
  // The newest instruction lists the finding as a criterion, so it has to be taken out there too.
  const path = instructions.find((one) => files.read(one) !== null);
  if (path) files.write(path, String(files.read(path)).replace(`\n${findingCriterion(finding)}\n`, "\n"));
  logAnswer(files, baton, { question: "A finding", label: "Withdrawn", note: finding, by });
  keeper.move({ type: "withdraw", finding });
}
