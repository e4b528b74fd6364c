import type { Api } from "../http/api.ts";
import type { Link } from "../link/link.ts";
import type { Addresses } from "./addresses.ts";
import type { Config } from "./config.ts";
import type { Database } from "./database.ts";
import type { Log } from "./log.ts";
import type { Undo } from "./undo.ts";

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
