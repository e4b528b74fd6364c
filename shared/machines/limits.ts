/** Fits beside a session's title on a phone. Past it: 400. */
export const MAX_MACHINE_NAME_CHARACTERS = 32;

/** A user, the longest host name and a port. Past it: 400. */
export const MAX_HOST_CHARACTERS = 320;

/** Each costs the home an ssh process, and every page holds the sessions of all. Past it: 429. */
export const MAX_MACHINES = 32;
