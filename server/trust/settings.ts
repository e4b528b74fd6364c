/** Keys of config.json. */
export const TRUST_SETTINGS = {};
