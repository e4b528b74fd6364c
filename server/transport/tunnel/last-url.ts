import { join } from "node:path";

/** Holds the public address that was last in use, across restarts. */
export const lastUrlPath = (home: string): string => join(home, "last-public-url");
