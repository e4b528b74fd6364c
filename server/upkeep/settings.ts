/** Keys of config.json. */
export const UPKEEP_SETTINGS = {};
