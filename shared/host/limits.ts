/** The Mac is kept awake this long after the last session goes idle, so that its push gets out. */
export const AWAKE_AFTER_WORK_S = 60;

/**
 * How often the server checks whether to keep the Mac awake. A Mac takes a minute at least to fall asleep.
 */
export const AWAKE_REVIEW_MS = 1000;

/** How soon after waking the tunnel and the push connections are renewed. */
export const WAKE_TICK_MS = 2000;

/** A timer that fires this late means that the machine slept. Connections survive a shorter gap. */
export const SLEEP_GAP_MS = 30_000;

/**
 * A shutdown ends sessions just before the server. Those that ended this shortly before it are offered to
 * resume.
 */
export const SHUTDOWN_MS = 30_000;

/** After this, a session that a reboot ended is no longer offered. Its conversation can still be resumed. */
export const INTERRUPTED_KEPT_MS = 7 * 86_400_000;

/** Months of an ordinary server's lines. Past it, the log is renamed and a new one begun. */
export const MAX_LOG_BYTES = 5 * 1024 * 1024;

/** Renamed logs of each kind. The oldest is deleted. */
export const OLD_LOGS_KEPT = 3;

/** For one of the doctor's checks, and under the app's limit for a request. Past it, the check has failed. */
export const CHECK_TIMEOUT_MS = 12_000;

/**
 * How long the doctor waits for the todo mirror or a push service. Under `CHECK_TIMEOUT_MS`, so that it can
 * name the cause.
 */
export const LINK_TRY_MS = 8000;

/** Under this much free space, the doctor warns. */
export const LOW_DISK_BYTES = 200 * 1024 * 1024;

/** For the service to start or stop. A start takes under a second. Past it, the command says what it saw. */
export const SERVICE_WAIT_MS = 30_000;

/** For each thing that the self-test waits for. The slowest, an agent's start, takes a few seconds. Past it, the step has failed. */
export const SELFTEST_WAIT_MS = 25_000;

/** While a command waits for the server, it asks this often whether the server still answers at all. */
export const SIGN_OF_LIFE_EVERY_MS = 1000;

/** A server that gives no sign of life for this long is suspended or stuck, and the command says so. */
export const SERVER_SILENT_MS = 7000;

/** For the person to answer one of macOS's privacy dialogs during setup. Past it, setup names it and goes on. */
export const PRIVACY_DIALOG_MS = 120_000;

/** A folder that takes longer to list is taken to be behind a privacy dialog. */
export const FOLDER_TRY_MS = 4000;

/** How long setup waits for notifications to be turned on. An iPhone has to add the app to its Home Screen first. */
export const SUBSCRIBE_WAIT_MS = 10 * 60_000;
