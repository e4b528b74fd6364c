/** Fits beside a session's title on a phone. Past it: 400. */
export const MAX_MACHINE_NAME_CHARACTERS = 32;

/** A user, the longest host name and a port. Past it: 400. */
export const MAX_HOST_CHARACTERS = 320;

/** Each costs the home an ssh process, and every page holds the sessions of all. Past it: 429. */
export const MAX_MACHINES = 32;

/** The home's heartbeat. With its echo it is about 100 bytes of ssh. */
export const PING_EVERY_MS = 3000;

/** A link that brings no byte for this long is down. It leaves room for two heartbeats. */
export const SILENT_MS = 8000;

/** How often the home reads a machine's clock, and tells it the delay. */
export const CLOCK_EVERY_MS = 60_000;

/** For ssh to reach the host and exchange keys. */
export const REACH_WITHIN_MS = 10_000;

/** For the whole of a login, with its scripts, and the greeting. */
export const GREET_WITHIN_MS = 30_000;

/** The waits between tries at a link that is down. The last is repeated. */
export const RETRY_AFTER_MS = [500, 1000, 2000, 4000, 8000];

/** The wait after a fault that only a person can mend. Quick refused logins get an address banned. */
export const RETRY_REFUSED_AFTER_MS = 30_000;

/** For the other end to confirm that it has forgotten a removed link. */
export const FAREWELL_WITHIN_MS = 3000;

/** What a login script may print in a row. Past it, the link is cut. */
export const MAX_LOGIN_TEXT_BYTES = 1024 * 1024;

/** One message of the link's own. Past it, the link is cut. */
export const MAX_LINK_MESSAGE_BYTES = 1024;

/** In flight on one stream: 3 MB a second at a round trip of 20 ms. A card waits behind no more of a flood. */
export const STREAM_WINDOW_BYTES = 64 * 1024;

/** In flight on all streams of a link together. A stream that nobody reads takes none of it. */
export const LINK_WINDOW_BYTES = 512 * 1024;

/** Queued at one end of a link. Past it, new streams are refused. */
export const MAX_LINK_MEMORY_BYTES = 128 * 1024 * 1024;
