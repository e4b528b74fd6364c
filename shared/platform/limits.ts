/** Raised when a bundle that a phone has cached could misread the server. */
export const PROTOCOL_VERSION = 2;

/** Unless `--port` or config.json names another. */
export const DEFAULT_PORT = 7420;

/** Far above any answer or form. A route that takes files states its own. Past it: 413. */
export const MAX_BODY_BYTES = 256 * 1024;

/** Past it, that one WebSocket is closed with 1009. */
export const MAX_FRAME_BYTES = 256 * 1024;

/** Tabs and terminals of one device together. Past it, the upgrade gets 429. */
export const MAX_SOCKETS_PER_DEVICE = 128;

/** Cloudflare closes idle WebSockets; a socket that misses two pings is dropped. */
export const SOCKET_PING_MS = 20_000;

/** A live state socket with this much unsent is closed. The page reconnects, and gets a new snapshot. */
export const MAX_LINK_BACKLOG_BYTES = 32 * 1024 * 1024;

/** Input this recent, in tmux or in a desktop page, means that someone is at the desk. */
export const AT_DESK_MS = 30_000;

/** A database up to this size is read whole at each start. A larger one is checked daily while serving. */
export const ALWAYS_CHECKED_BYTES = 8 * 1024 * 1024;

/** After a large write, the database's journal is cut back to this. */
export const MAX_JOURNAL_BYTES = 8 * 1024 * 1024;

/** Copies of the database, one from before each migration. Past it, the oldest is deleted. */
export const BACKUPS_KEPT = 3;

/**
 * A file call in a project that takes longer counts as blocked. The project shows as not responding until it
 * returns.
 */
export const FILE_CALL_MS = 3000;

/** The same for copying or deleting, which may cover a whole folder. */
export const FILE_TREE_CALL_MS = 60_000;

/** Each blocked project holds one thread. With all of them held, every project reads as blocked. */
export const MAX_FILE_THREADS = 32;

/** An item's detail up to this size is in the live state. A larger one is fetched by its own card. */
export const MAX_LIVE_DETAIL_BYTES = 4 * 1024;

/** A reason, a note or a typed answer. Past it: 400. */
export const MAX_MESSAGE_CHARACTERS = 20_000;

/** Conversations of which a device keeps a copy: as many as run at once. Past it, the oldest is deleted. */
export const MAX_KEPT_COPIES = 8;

/** Lasts over a weekend. A device that has not renewed a copy for this long deletes it. */
export const MAX_KEPT_MS = 3 * 86_400_000;
