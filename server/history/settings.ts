/** Keys of config.json. */
export const HISTORY_SETTINGS = {};
