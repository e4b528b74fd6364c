import { z } from "zod";
import { AppError } from "../../../shared/errors.ts";
import type { NewPr } from "../../../shared/repo/contract.ts";
import { WRITE_TIMEOUT_MS } from "../../../shared/repo/limits.ts";
import type { PrLookup, PullRequest } from "../../../shared/repo/model.ts";
import { parseJson } from "../../platform/json.ts";
import { latestChecks, RollupEntry } from "./checks.ts";
import { gh } from "./gh.ts";

const View = z.object({
  number: z.number(),
  title: z.string(),
  url: z.url({ protocol: /^https$/ }),
  state: z.enum(["OPEN", "MERGED", "CLOSED"]),
  isDraft: z.boolean(),
  baseRefName: z.string(),
  reviewDecision: z.string().catch(""),
  statusCheckRollup: z.array(RollupEntry).catch([]),
});

const STATES = { OPEN: "open", MERGED: "merged", CLOSED: "closed" } as const;
const REVIEWS: Record<string, PullRequest["review"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  REVIEW_REQUIRED: "required",
};

function toPullRequest(view: z.infer<typeof View>): PullRequest {
  return {
    number: view.number,
    title: view.title,
    url: view.url,
    state: view.isDraft && view.state === "OPEN" ? "draft" : STATES[view.state],
    base: view.baseRefName,
    review: REVIEWS[view.reviewDecision] ?? null,
    checks: latestChecks(view.statusCheckRollup),
  };
}

/** The current branch's pull request. The branch is left for gh to find: it would take `123` for a number. */
export async function viewPullRequest(cwd: string): Promise<PrLookup> {
  const reply = await gh(["pr", "view", "--json", View.keyof().options.join(",")], { cwd });
  if (typeof reply !== "string") {
    // gh has no exit status of its own for this.
    return { pr: null, problem: /no (open )?pull requests found/.test(reply.message) ? null : reply };
  }
  const view = parseJson(reply, View);
  if (view) return { pr: toPullRequest(view), problem: null };
  return { pr: null, problem: { kind: "failed", message: "gh's answer was not understood. Update gh." } };
}

export async function createPullRequest(cwd: string, { title, body, base, draft }: NewPr): Promise<void> {
  const args = ["pr", "create", `--title=${title}`, "--body-file=-"];
  if (base) args.push(`--base=${base}`);
  if (draft) args.push("--draft");
  const reply = await gh(args, { cwd, input: body, timeoutMs: WRITE_TIMEOUT_MS });
  if (typeof reply !== "string") throw new AppError("gh_failed", reply.message);
}
