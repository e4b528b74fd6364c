/** Each may run a tunnel of its own. One more ends the one that was used longest ago. */
export const MAX_PREVIEWS = 8;

/** Links and browsers of one preview, together. One more ends the oldest. */
export const MAX_PREVIEW_GRANTS = 64;

/** A link is opened as soon as it is made. Past this, one that nobody has used is void. */
export const PREVIEW_LINK_MS = 2 * 60_000;

/** A preview with no request and no open socket for this long ends, so that no address is left open. */
export const PREVIEW_IDLE_MS = 60 * 60_000;

/** A preview that no browser has been let into ends after this, which leaves a new tunnel time to come up. */
export const PREVIEW_UNVISITED_MS = 5 * 60_000;

/** How long a call waits for a preview's tunnel. Under the app's own deadline, which then asks again. */
export const PREVIEW_START_WAIT_MS = 10_000;

/** How long the port of an ended preview goes on refusing, so that an open tab is told why. */
export const PREVIEW_LINGER_MS = 5 * 60_000;

/** How often the Preview view asks for ports while it is on screen. Nothing else looks for them. */
export const PORTS_REFRESH_MS = 3000;

/** One line on a phone. A longer command is cut. */
export const MAX_PORT_COMMAND_CHARACTERS = 80;
