import { AppError } from "../../shared/errors.ts";
import type { Gate } from "../../shared/loop/baton.ts";
import { haltGate } from "../../shared/loop/gates.ts";
import { HALT_GRACE_MS, HALT_RECHECK_MS } from "../../shared/loop/limits.ts";
import { isBlocked } from "../platform/project-files.ts";
import { storageFault } from "../platform/storage-faults.ts";
import type { LoopParts } from "./parts.ts";

/**
 * A fault that keeps a loop from reading or writing its own files. While it lasts, the loop retries on a
 * timer.
 */
export class Halt {
  gate: Gate | null = null;
  /** True for a moment at first, when no item is shown: an editor may only be half way through a save. */
  isNew = false;
  readonly #parts: LoopParts;
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: LoopParts) {
    this.#parts = parts;
  }

  set(err: unknown): void {
    const { id, core, keeper, wake } = this.#parts;
    const known = err instanceof AppError ? err : storageFault(err, core.home);
    const problem = known?.message ?? `${(err as Error).message}. Fix that, and the loop carries on.`;
    const isSame = problem === this.gate?.question;
    if (isSame && this.isNew) return;
    if (!isSame && !known) core.log.error({ err, loop: id }, "the loop halted");
    this.clear();
    this.gate = haltGate(problem, !isBlocked(err) && keeper.isInvalid());
    this.isNew = !isSame;
    const lookAgain = (): void => {
      this.isNew = false;
      wake();
    };
    this.#timer = setTimeout(lookAgain, isSame ? HALT_RECHECK_MS : HALT_GRACE_MS);
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.gate = null;
    this.isNew = false;
  }
}
