/** Keys of config.json. */
export const TODO_SETTINGS = {};
