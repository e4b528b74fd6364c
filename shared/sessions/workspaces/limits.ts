/** Twice what fits in the sidebar. Past it: 400. */
export const MAX_NAME_CHARACTERS = 60;

/** More than a drop-down list can usefully show. Past it: 429. */
export const MAX_WORKSPACES = 32;

/** In one workspace: nearly one for each of eighty sessions. Past it: 429. */
export const MAX_GROUPS = 64;

/** Each keeps a terminal connected. Opening one more closes the oldest that is not in a split. */
export const MAX_TABS = 16;

/** Twelve splits, each about 80 columns by 20 rows on a 5K screen. Past either, the page says so. */
export const MAX_COLUMNS = 4;
export const MAX_SPLITS_IN_COLUMN = 3;
