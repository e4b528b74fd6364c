import { homedir } from "node:os";
import { AppError } from "../../shared/errors.ts";
import type { Loop } from "../../shared/loop/contract.ts";
import { resolveTypedPath } from "../platform/home.ts";
import type { Core } from "../transport/core.ts";
import { BUS, CONFIG_FILE, readBusFile, saveAttachment } from "./bus.ts";
import { parseLoopConfig } from "./config.ts";
import { COMMAND_LINE } from "./gate-item.ts";
import { repoAt } from "./git.ts";
import { initBus } from "./init.ts";
import type { Runner } from "./runner.ts";
import type { Runners } from "./runners.ts";

async function after(runner: Runner, work: Promise<unknown> = runner.act(() => {})): Promise<{ loop: Loop }> {
  await work;
  return { loop: runner.view };
}

export function mountLoopRoutes({ api, undo }: Core, runners: Runners): void {
  const runnerAt = async (folder: string): Promise<Runner> => runners.forRepo(await repoAt(folder));

  api.handle(["GET /api/loops", "GET /local/loops"], () => ({ loops: runners.list() }));
  api.handle("POST /api/loops", async ({ body }) => {
    const repo = await repoAt(resolveTypedPath(body.repo, homedir()));
    initBus(repo);
    return after(runners.forRepo(repo));
  });
  api.handle("POST /api/loops/:id/orders", ({ params, body, device }) => {
    const runner = runners.get(params.id);
    return after(runner, runner.order(body, { deviceId: device.id, deviceName: device.name }));
  });
  api.handle("POST /local/loops", async ({ body }) => after(await runnerAt(body.repo)));
  api.handle("POST /local/loops/orders", async ({ body }) => {
    const runner = await runnerAt(body.repo);
    return after(runner, runner.order(body.order, COMMAND_LINE));
  });
  api.handle("POST /local/loops/release", async ({ body: { repo, ...answer } }) => {
    const runner = await runnerAt(repo);
    return after(
      runner,
      runner.act(() => runner.parts.keeper.release(answer, COMMAND_LINE)),
    );
  });

  api.handle("GET /api/loops/:id/config", async ({ params }) => {
    const { files } = await runners.get(params.id).reach();
    return { text: readBusFile(files.repo, CONFIG_FILE) ?? "" };
  });
  api.handle("PUT /api/loops/:id/config", ({ params, body: { text, before } }) => {
    const runner = runners.get(params.id);
    const { files } = runner.parts;
    const config = parseLoopConfig(text);
    for (const role of ["design", "impl"] as const) runners.agents.of(config, role);
    const save = async (): Promise<void> => {
      const now = readBusFile(files.repo, CONFIG_FILE) ?? "";
      if (now !== before && now !== text) throw new AppError("loop_config_moved");
      const path = `${BUS}/${CONFIG_FILE}`;
      const change = { title: `Saved ${path}`, root: files.repo, paths: [path] };
      await undo.keep(change, () => files.write(CONFIG_FILE, text));
    };
    return after(runner, runner.act(save));
  });
  api.handle("POST /api/loops/:id/attachments", async ({ params, query, context }) => {
    const { files, keeper } = await runners.get(params.id).reach();
    const content = Buffer.from(await context.req.arrayBuffer());
    if (!keeper.known.gate) throw new AppError("wrong_moment", "No gate is open, so nothing takes a file.");
    return { file: saveAttachment(files.repo, keeper.known, query.name, content) };
  });
}
