import type { Config } from "../platform/config.ts";
import type { Database } from "../platform/database.ts";
import type { Log } from "../platform/log.ts";
import type { Undo } from "../platform/undo.ts";
import type { Addresses } from "./http/addresses.ts";
import type { Api } from "./http/api.ts";
import type { Link } from "./live-state.ts";

/** What every feature is started with. */
export interface Core {
  /** The data folder. */
  home: string;
  config: Config;
  db: Database;
  log: Log;
  api: Api;
  link: Link;
  addresses: Addresses;
  undo: Undo;
  /** Registers a clean-up. They run in reverse order when the server stops. */
  onStop(cleanUp: () => unknown): void;
}
