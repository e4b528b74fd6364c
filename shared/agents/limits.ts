/** A tool's result can hold an image or a large file. Past it, the event is dropped. */
export const MAX_HOOK_BYTES = 32 * 1024 * 1024;

/** How often the server notes that it is up. The time that the rules were off is accurate to this. */
export const HEARTBEAT_MS = 2000;

/** The hook script writes an event to the spool at once. One still unfinished after this is dropped. */
export const UNFINISHED_EVENT_MS = 60_000;
