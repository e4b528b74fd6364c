/** A tool's result can hold an image or a large file. Past it, the event is dropped. */
export const MAX_HOOK_BYTES = 32 * 1024 * 1024;
