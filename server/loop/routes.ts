import { homedir } from "node:os";
import { AppError } from "../../shared/errors.ts";
import type { Loop } from "../../shared/loop/contract.ts";
import type { Core } from "../core/core.ts";
import { resolveTypedPath } from "../core/home.ts";
import { CONFIG_FILE, readBusFile, saveAttachment, ticketFile } from "./bus.ts";
import { loopConfigOrDefaults } from "./config.ts";
import { repoAt } from "./git.ts";
import { initBus } from "./init.ts";
import { outputPath, readEntries } from "./output.ts";
import { listRounds } from "./rounds.ts";
import type { Runner } from "./runner.ts";
import type { Runners } from "./runners.ts";

async function after(runner: Runner, work: Promise<unknown> = runner.act(() => {})): Promise<{ loop: Loop }> {
  await work;
  return { loop: runner.view };
}

export function mountLoopRoutes({ api, home }: Core, runners: Runners): void {
  const { ledger } = runners;
  const runnerAt = async (folder: string): Promise<Runner> => runners.forRepo(await repoAt(folder));

  api.handle(["GET /api/loops", "GET /local/loops"], () => ({ loops: runners.list() }));
  api.handle("POST /api/loops", async ({ body }) => {
    const repo = await repoAt(resolveTypedPath(body.repo, homedir()));
    initBus(repo);
    return after(runners.forRepo(repo));
  });
  api.handle("POST /api/loops/:id/orders", ({ params, body }) => {
    const runner = runners.get(params.id);
    return after(runner, runner.order(body));
  });
  api.handle("POST /local/loops", async ({ body }) => after(await runnerAt(body.repo)));
  api.handle("POST /local/loops/orders", async ({ body }) => {
    const runner = await runnerAt(body.repo);
    return after(runner, runner.order(body.order));
  });
  api.handle("POST /local/loops/release", async ({ body }) => {
    const runner = await runnerAt(body.repo);
    return after(
      runner,
      runner.act(() => runner.parts.keeper.release(body, "the command line")),
    );
  });

  api.handle(["GET /api/loops/:id/history", "GET /local/loops/:id/history"], ({ params: { id } }) => {
    const { files, keeper } = runners.get(id).parts;
    const usage = ledger.usage(loopConfigOrDefaults(files.read(CONFIG_FILE)).quota);
    return { runs: ledger.list(id), rounds: listRounds(files.repo, keeper.known), usage };
  });
  api.handle(["GET /api/loop-runs/:id/output", "GET /local/loop-runs/:id/output"], ({ params, query }) => {
    const run = ledger.find(params.id);
    if (!run) throw new AppError("unknown_run");
    const page = readEntries(outputPath(home, run.id), query.from);
    return { ...page, ended: run.endedAt !== null && page.next === query.from };
  });
  api.handle("GET /api/loops/:id/document", ({ params, query: { path } }) => {
    const { files, keeper } = runners.get(params.id).parts;
    const baton = keeper.known;
    const listed = [
      ticketFile(baton),
      ...listRounds(files.repo, baton).flatMap(({ documents }) => documents),
    ];
    // The runner's copy first: it is what the roles were told.
    const markdown = listed.includes(path) ? (files.read(path) ?? readBusFile(files.repo, path)) : null;
    if (markdown === null) throw new AppError("unknown_document");
    return { markdown };
  });
  api.handle("POST /api/loops/:id/attachments", async ({ params, query, context }) => {
    const { files, keeper } = runners.get(params.id).parts;
    const content = Buffer.from(await context.req.arrayBuffer());
    if (!keeper.known.gate) throw new AppError("wrong_moment", "No gate is open, so nothing takes a file.");
    return { file: saveAttachment(files.repo, keeper.known, query.name, content) };
  });
}
