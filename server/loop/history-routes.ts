// What a loop has done, for its page and for the CLI.
import { basename } from "node:path";
import { AppError } from "../../shared/errors.ts";
import { MAX_ATTACHMENT_BYTES } from "../../shared/loop/limits.ts";
import { imageType } from "../../shared/repo/images.ts";
import { ProjectFiles } from "../platform/project-files.ts";
import type { Core } from "../transport/core.ts";
import { BUS, busPath, CONFIG_FILE, readBusFile, ticketFile } from "./bus.ts";
import { loopConfigOrDefaults, parseLoopConfig } from "./config.ts";
import { outputPath, readEntries } from "./output.ts";
import type { LoopParts } from "./parts.ts";
import { listRounds } from "./rounds.ts";
import type { Runners } from "./runners.ts";
import { listTickets, ticketNames } from "./tickets.ts";

function hasTestCommand(repo: string): boolean | null {
  try {
    const { test, deviceTest } = parseLoopConfig(readBusFile(repo, CONFIG_FILE));
    return Boolean(test.command || deviceTest.command);
  } catch {
    return null;
  }
}

/** Whether the page lists this file. A symlink does not count, or a role could show any file to a device. */
async function isListed(parts: LoopParts, path: string, list: "documents" | "attachments"): Promise<boolean> {
  const { repo } = parts.files;
  const ticket = path.split("/")[1] ?? "";
  if (!ticketNames(repo).includes(ticket)) return false;
  const listed = listRounds(repo, ticket, parts.keeper.known).flatMap((round) => round[list]);
  if (list === "documents") listed.push(ticketFile({ ticket, round: 0 }));
  if (!listed.includes(path)) return false;
  const project = new ProjectFiles(repo);
  const [bus, file] = await Promise.all([
    project.realpath(busPath(repo, "")),
    project.realpath(busPath(repo, path)),
  ]);
  return file.startsWith(`${bus}/`);
}

export function mountHistoryRoutes({ api, home }: Core, runners: Runners): void {
  const { agents, ledger } = runners;

  api.handle(["GET /api/loops/:id/history", "GET /local/loops/:id/history"], async ({ params, query }) => {
    const { files, keeper } = await runners.get(params.id).reach();
    const baton = keeper.known;
    const tickets = listTickets(files.repo, baton);
    if (query.ticket && !tickets.some(({ name }) => name === query.ticket))
      throw new AppError("unknown_ticket");
    const config = loopConfigOrDefaults(files.read(CONFIG_FILE));
    const [design, impl] = [agents.playerOf(config, "design"), agents.playerOf(config, "impl")];
    return {
      runs: ledger.list(params.id, query.ticket),
      rounds: listRounds(files.repo, query.ticket ?? baton.ticket, baton),
      players: { design, impl },
      usage: ledger.usage(design.agent, config.quota),
      implementerUsage: impl.agent === design.agent ? null : ledger.usage(impl.agent, config.quota),
      tickets,
      hasTestCommand: hasTestCommand(files.repo),
    };
  });
  api.handle(["GET /api/loop-runs/:id/output", "GET /local/loop-runs/:id/output"], ({ params, query }) => {
    const run = ledger.find(params.id);
    if (!run) throw new AppError("unknown_run");
    const page = readEntries(agents.named(run.agent).headless, outputPath(home, run.id), query.from);
    return { ...page, ended: run.endedAt !== null && page.next === query.from };
  });
  api.handle("GET /api/loops/:id/document", async ({ params, query: { path } }) => {
    const parts = await runners.get(params.id).reach();
    const { files } = parts;
    if (!(await isListed(parts, path, "documents"))) throw new AppError("unknown_document");
    const markdown = files.readLatest(path);
    if (markdown === null) throw new AppError("unknown_document");
    return { markdown };
  });
  api.handle("GET /api/loops/:id/attachment", async ({ params, query: { path }, context }) => {
    const parts = await runners.get(params.id).reach();
    const { repo } = parts.files;
    if (!(await isListed(parts, path, "attachments")))
      throw new AppError("unknown_document", `There is no such attachment in ${BUS}.`);
    const bytes = await new ProjectFiles(repo).read(busPath(repo, path), MAX_ATTACHMENT_BYTES);
    const type = imageType(path);
    const download = `attachment; filename*=UTF-8''${encodeURIComponent(basename(path))}`;
    return type
      ? context.body(bytes, 200, { "Content-Type": type })
      : context.body(bytes, 200, {
          "Content-Type": "application/octet-stream",
          "Content-Disposition": download,
        });
  });
}
