import { join } from "node:path";
import { eq } from "drizzle-orm";
import { AppError } from "../../shared/errors.ts";
import type { Loop } from "../../shared/loop/contract.ts";
import { MAX_LOOPS } from "../../shared/loop/limits.ts";
import type { Inbox } from "../inbox/inbox.ts";
import type { Notifier } from "../inbox/push/notifier.ts";
import { newId } from "../platform/ids.ts";
import type { Core } from "../transport/core.ts";
import { BATON_FILE, BUS, CONFIG_FILE, PROMPT_FILES, parseBaton, readBusFile } from "./bus.ts";
import { BusCopy, copiesIn } from "./bus-copy.ts";
import { Ledger } from "./ledger.ts";
import { defineLoopUndo, keepRemovedLoop } from "./removal.ts";
import type { RoleAgents } from "./role-agents.ts";
import { Runner } from "./runner.ts";
import { loops } from "./tables.ts";
import { TrustedFiles } from "./trusted-files.ts";

type Row = typeof loops.$inferSelect;

/** One runner for each repo that has a loop. */
export class Runners {
  readonly ledger: Ledger;
  readonly agents: RoleAgents;
  readonly #core: Core;
  readonly #inbox: Inbox;
  readonly #notifier: Notifier;
  readonly #all = new Map<string, Runner>();

  constructor(core: Core, agents: RoleAgents, inbox: Inbox, notifier: Notifier) {
    this.#core = core;
    this.agents = agents;
    this.#inbox = inbox;
    this.#notifier = notifier;
    this.ledger = new Ledger(core.db, agents);
    for (const row of core.db.select().from(loops).all()) this.#run(row);
    defineLoopUndo(core, (repo) => this.forRepo(repo));
    core.onStop(() => Promise.all([...this.#all.values()].map((runner) => runner.dispose())));
  }

  list(): Loop[] {
    return [...this.#all.values()].map(({ view }) => view);
  }

  get(id: string): Runner {
    const runner = this.#all.get(id);
    if (!runner) throw new AppError("unknown_loop");
    return runner;
  }

  /** A new loop's files are trusted as they are, since only a person's command can call this. */
  forRepo(repo: string): Runner {
    const known = [...this.#all.values()].find(({ parts }) => parts.files.repo === repo);
    if (known) return known;
    if (this.#all.size >= MAX_LOOPS) throw new AppError("too_many_loops");
    const { db } = this.#core;
    const texts = [BATON_FILE, CONFIG_FILE, ...Object.values(PROMPT_FILES)].map(
      (path) => [path, readBusFile(repo, path)] as const,
    );
    parseBaton(texts[0]?.[1] ?? null);
    const row = { id: newId(), repo, doubted: null };
    db.transaction(() => {
      db.insert(loops).values(row).run();
      const files = new TrustedFiles(row, db, this.ledger);
      for (const [path, text] of texts) files.trust(path, text);
    });
    return this.#run(row);
  }

  #run(row: Row): Runner {
    const files = new TrustedFiles(row, this.#core.db, this.ledger);
    const copy = new BusCopy(files, join(copiesIn(this.#core.home), row.id));
    const parts = { id: row.id, core: this.#core, notifier: this.#notifier, ledger: this.ledger, files };
    const runner = new Runner(
      { ...parts, agents: this.agents, copy, forget: () => this.#forget(row) },
      this.#inbox,
    );
    this.#all.set(row.id, runner);
    return runner;
  }

  async #forget({ id, repo }: Row): Promise<void> {
    await keepRemovedLoop(this.get(id).parts);
    this.#core.log.info({ repo }, `forgot a loop whose ${BUS} is gone`);
    this.#all.get(id)?.dispose();
    this.#all.delete(id);
    this.#core.link.remove("loops", id);
    this.#core.db.delete(loops).where(eq(loops.id, id)).run();
  }
}
