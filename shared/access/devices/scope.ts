/**
 * Cookies ignore ports, so one for all of 127.0.0.1 would go to each dev server there. On a plain
 * http address the app therefore calls the API under a random path, such as `/~3f9c…/api/me`, and
 * its cookies are limited to that path. Only the app's own origin knows the path.
 */
export const SCOPE_PREFIX = /^\/~[0-9a-f]{32}(?=\/api\/)/;
