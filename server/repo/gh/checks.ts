import { z } from "zod";
import { type Check, CheckState } from "../../../shared/repo/model.ts";

const Text = z.string().catch("");

/** Either a CheckRun, with `status` and `conclusion`, or a StatusContext, with `state`. */
export const RollupEntry = z.object({
  name: Text,
  workflowName: Text,
  status: Text,
  conclusion: Text,
  detailsUrl: Text,
  context: Text,
  state: Text,
  targetUrl: Text,
  startedAt: Text,
});
type RollupEntry = z.infer<typeof RollupEntry>;

const STATES: Record<string, CheckState> = {
  SUCCESS: "passed",
  NEUTRAL: "skipped",
  SKIPPED: "skipped",
  STALE: "pending",
  PENDING: "pending",
  EXPECTED: "pending",
};

function toCheck(entry: RollupEntry): Check {
  const verdict = entry.state || (entry.status === "COMPLETED" ? entry.conclusion : "PENDING");
  const url = entry.detailsUrl || entry.targetUrl;
  return {
    name: entry.context || [entry.workflowName, entry.name].filter(Boolean).join(" / "),
    state: STATES[verdict] ?? "failed",
    // Whoever reports a check chooses its address.
    url: /^https?:\/\/\S+$/.test(url) ? url : null,
  };
}

/** A run that is still queued has the year 1 for its start, and is the newest of all. */
function startOf({ startedAt }: RollupEntry): number {
  const time = Date.parse(startedAt);
  return time > 0 ? time : Number.MAX_SAFE_INTEGER;
}

/** The latest run of each check, the worst first. */
export function latestChecks(rollup: RollupEntry[]): Check[] {
  const oldestFirst = rollup.toSorted((a, b) => startOf(a) - startOf(b)).map(toCheck);
  const rank = ({ state }: Check): number => CheckState.options.indexOf(state);
  return [...new Map(oldestFirst.map((check) => [check.name, check])).values()].sort(
    (a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name),
  );
}
