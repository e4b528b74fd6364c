import { AppError } from "../../shared/errors.ts";
import type { NewPr } from "../../shared/repo/contract.ts";
import { CHANGES_POLL_MS, PR_POLL_MS } from "../../shared/repo/limits.ts";
import type { PrLookup } from "../../shared/repo/model.ts";
import type { SessionParts } from "../sessions/index.ts";
import type { Core } from "../transport/core.ts";
import type { Checkout } from "./checkout.ts";
import { Checkouts } from "./checkouts.ts";
import { discard, undoInCheckout } from "./discards.ts";
import { serveFiles } from "./file-routes.ts";
import { createPullRequest } from "./gh/pull-requests.ts";
import { commitFiles } from "./git/commit.ts";
import type { Git } from "./git/git.ts";
import { pushBranch } from "./git/push.ts";
import { readReview } from "./git/review.ts";
import { Jobs, type Outcome } from "./jobs.ts";
import { type OpenTickets, Worktrees } from "./worktrees.ts";

const DONE = { ok: true } as const;

async function openPullRequest(git: Git, { pullRequest }: Checkout, request: NewPr): Promise<PrLookup> {
  // Nothing is pushed for a pull request that cannot be made.
  const { problem } = await pullRequest.get();
  if (problem) throw new AppError("gh_failed", problem.message);
  await pushBranch(git);
  await createPullRequest(git.place.root, request);
  pullRequest.forget();
  return pullRequest.get();
}

export function startRepos(core: Core, sessionParts: SessionParts, loops: OpenTickets): void {
  const { api, undo } = core;
  const checkouts = new Checkouts(core, sessionParts);
  const worktrees = new Worktrees(core, sessionParts, loops);
  const jobs = new Jobs();

  function write<Result>(
    { params, body }: { params: { id: string }; body: { job?: string } },
    work: (git: Git, checkout: Checkout) => Promise<Result>,
  ): Promise<Outcome<Result>> {
    return jobs.run(body.job, async () => {
      const checkout = await checkouts.of(params.id);
      return checkout.write((git) => work(git, checkout)).finally(() => void worktrees.refresh.get());
    });
  }

  for (const kind of ["discard", "save"]) undo.define(kind, undoInCheckout(checkouts));
  serveFiles(core, checkouts);
  api.handle("POST /api/repos/refresh", () => {
    void worktrees.refresh.get(CHANGES_POLL_MS);
    return checkouts.refresh().then(() => DONE);
  });
  api.handle("GET /api/sessions/:id/changes", async ({ params, query }) =>
    (await checkouts.of(params.id)).changes.get(query.recent ? CHANGES_POLL_MS : 0),
  );
  api.handle("GET /api/sessions/:id/review", async ({ params, query }) => {
    const checkout = await checkouts.of(params.id);
    return readReview(await checkout.git(), { base: query.base, prBase: await checkout.prBase() });
  });
  api.handle("GET /api/sessions/:id/pr", async ({ params, query }) =>
    (await checkouts.of(params.id)).pullRequest.get(query.recent ? PR_POLL_MS : 0),
  );

  api.handle("POST /api/sessions/:id/commit", (request) =>
    write(request, async (git) => ({
      commit: await commitFiles(git, request.body.message, request.body.files),
    })),
  );
  api.handle("POST /api/sessions/:id/push", (request) =>
    write(request, async (git, { pullRequest }) => {
      const to = await pushBranch(git);
      pullRequest.forget();
      return { to };
    }),
  );
  api.handle("POST /api/sessions/:id/discard", (request) =>
    write(request, async (git) => ({ undo: await discard(undo, git, request.body) })),
  );
  api.handle("POST /api/sessions/:id/undo-discard", ({ body }) =>
    jobs.run(body.job, () => undo.undo(body.undo).then(() => DONE)),
  );
  api.handle("POST /api/sessions/:id/pr", (request) =>
    write(request, (git, checkout) => openPullRequest(git, checkout, request.body)),
  );

  api.handle("POST /api/worktrees", ({ body: { job, machine: _machine, ...request } }) =>
    jobs.run(job, async () => ({ sessionId: (await worktrees.start(request)).id })),
  );
  api.handle("POST /api/worktrees/:id/remove", ({ params, body }) =>
    jobs.run(body.job, async () => ({ ok: true, undo: await worktrees.remove(params.id) }) as const),
  );
  api.handle("POST /api/worktrees/:id/keep", ({ params }) => {
    worktrees.forget(params.id);
    return DONE;
  });
}
