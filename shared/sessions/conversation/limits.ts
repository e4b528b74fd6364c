/** A few screens of a phone. A page ends at whichever of these three it meets first. */
export const PAGE_ENTRIES = 80;
export const PAGE_CHARACTERS = 256 * 1024;
export const PAGE_SCAN_BYTES = 16 * 1024 * 1024;

/** Holds a screenshot, twice over as Claude Code stores it. Of a longer record only the start is read. */
export const MAX_RECORD_BYTES = 4 * 1024 * 1024;

/** Longer than a reply that anyone reads on a phone. Past it the text is cut, and says so. */
export const MAX_TEXT_CHARACTERS = 32_000;

/** For a tool's input, its output and its diff, each. Past it they are cut, and say so. */
export const MAX_TOOL_CHARACTERS = 8000;

/** A record holds one block, or one for each parallel call. Further ones are counted, not shown. */
export const MAX_BLOCKS_PER_RECORD = 64;

/** How much of the last reply the Activity view shows. The conversation has the rest. */
export const MAX_LAST_REPLY_CHARACTERS = 1200;

/** Parallel calls of a session and its subagents. Past it, the oldest is forgotten. */
export const MAX_RUNNING_TOOLS = 64;

/** More than anyone sends during one turn. Past it, the oldest are not shown until the agent reads them. */
export const MAX_SHOWN_QUEUED = 20;

/** How often a transcript's size is checked while a page shows it. */
export const FOLLOW_EVERY_MS = 200;

/**
 * A visible page asks for its conversation this often. After two misses, the server stops watching the
 * transcript.
 */
export const RENEW_FOLLOW_MS = 10_000;

/** A page that follows for days drops its oldest entries past this. They can be loaded again. */
export const MAX_SHOWN_ENTRIES = 1000;

/**
 * A device keeps this much of a conversation's end, which leaves most of the browser's storage for drafts.
 */
export const MAX_KEPT_CHARACTERS = 100_000;

export const PAST_CONVERSATIONS_PER_PAGE = 30;

/** `claude mcp list` starts every server. This is just under the time that the app waits for a reply. */
export const MCP_CHECK_MS = 14_000;

/** Several words of a title. The field takes no more. */
export const MAX_SEARCH_CHARACTERS = 200;

/** The longer side of a picture in a conversation: sharp on a phone, in some 20 KB. A tap loads it whole. */
export const SMALL_PICTURE_PIXELS = 480;

/** A picture of no more than this is sent as it is, since a small copy would save little. */
export const SMALL_PICTURE_BYTES = 24 * 1024;

/** A screenshot takes under a second. Past this, the picture is sent as it is. */
export const SHRINK_PICTURE_MS = 10_000;
