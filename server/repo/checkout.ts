import { setTimeout as sleep } from "node:timers/promises";
import { PR_BASE_WAIT_MS } from "../../shared/repo/limits.ts";
import type { Changes, PrLookup, RepoSummary } from "../../shared/repo/model.ts";
import { unlessBlocked } from "../platform/project-files.ts";
import { Queue } from "../platform/queue.ts";
import { SharedReading } from "../platform/shared-reading.ts";
import { viewPullRequest } from "./gh/pull-requests.ts";
import { githubOf } from "./git/config.ts";
import { Git } from "./git/git.ts";
import type { Place } from "./git/place.ts";
import { currentBranch } from "./git/refs.ts";
import { readChanges } from "./git/status.ts";

const UNKNOWN: PrLookup = { pr: null, problem: null };

async function lookUp(place: Place, branch: string | null): Promise<PrLookup> {
  if (!githubOf((await Git.open(place)).config)) {
    const message = "This repository's origin is not on GitHub, so it has no pull requests here.";
    return { pr: null, problem: { kind: "not-github", message } };
  }
  if (branch) return viewPullRequest(place.root);
  return {
    pr: null,
    problem: { kind: "no-branch", message: "HEAD is not on a branch, so it has no pull request." },
  };
}

/** One working tree. All sessions in it share this, and so share its runs of git and gh. */
export class Checkout {
  readonly place: Place;
  readonly changes = new SharedReading<Changes>(async () => readChanges(await this.git()));
  readonly pullRequest = new SharedReading<PrLookup>(() => this.#lookUp());
  /** Apart from git's writes, so that a save never waits for a commit's hooks. */
  readonly saves = new Queue();
  readonly #onChange: () => void;
  #branch: string | null = null;
  #lookup = UNKNOWN;
  readonly #writes = new Queue();

  constructor(place: Place, onChange: () => void) {
    this.place = place;
    this.#onChange = onChange;
  }

  get lastLookup(): PrLookup {
    return this.#lookup;
  }

  get summary(): Omit<RepoSummary, "id"> {
    const { pr } = this.#lookup;
    return {
      branch: this.#branch,
      pr: pr && { number: pr.number, state: pr.state, checks: pr.checks[0]?.state ?? null },
    };
  }

  /** Waits a little for the first lookup, but a review never depends on the network. */
  async prBase(): Promise<string | undefined> {
    if (this.#lookup === UNKNOWN) {
      await Promise.race([this.pullRequest.get(Infinity), sleep(PR_BASE_WAIT_MS, 0, { ref: false })]);
    }
    return this.#lookup.pr?.base;
  }

  git(): Promise<Git> {
    return Git.open(this.place);
  }

  /** One at a time, since each takes git's lock. */
  write<T>(work: (git: Git) => Promise<T>): Promise<T> {
    return this.#writes.run(async () => {
      try {
        return await work(await this.git());
      } finally {
        this.changes.forget();
      }
    });
  }

  async readBranch(): Promise<string | null> {
    const branch = (await currentBranch(this.place).catch(unlessBlocked)) ?? null;
    if (branch !== this.#branch) {
      this.#branch = branch;
      this.#lookup = UNKNOWN;
      this.pullRequest.forget();
    }
    this.#onChange();
    return branch;
  }

  async #lookUp(): Promise<PrLookup> {
    const branch = this.#branch;
    const lookup = await lookUp(this.place, branch);
    if (branch !== (await this.readBranch())) return this.pullRequest.get();
    // A moment without a network does not take the badge away.
    this.#lookup = lookup.problem?.kind === "failed" ? { ...lookup, pr: this.#lookup.pr } : lookup;
    this.#onChange();
    return this.#lookup;
  }
}
