import type { Notifier } from "../inbox/push/notifier.ts";
import type { Core } from "../transport/core.ts";
import type { BatonKeeper } from "./baton-keeper.ts";
import type { BusCopy } from "./bus-copy.ts";
import type { Ledger } from "./ledger.ts";
import type { RoleAgents } from "./role-agents.ts";
import type { TrustedFiles } from "./trusted-files.ts";

/** What the steps of one loop work with. */
export interface LoopParts {
  id: string;
  core: Core;
  agents: RoleAgents;
  notifier: Notifier;
  ledger: Ledger;
  files: TrustedFiles;
  copy: BusCopy;
  keeper: BatonKeeper;
  /** Makes the runner check the loop's state again, and start whatever is due. */
  wake(): void;
  /** Ends a loop whose `_bus` was deleted. */
  forget(): Promise<void>;
}
