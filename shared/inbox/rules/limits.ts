/** Each request is checked against every rule. Past it: 409. */
export const MAX_RULES = 500;

/** Holds the longest path that macOS takes. Past it: 400. */
export const MAX_PATTERN_CHARACTERS = 1024;

/** Claude Code's own limit on a tool's name. Past it: 400. */
export const MAX_TOOL_NAME_CHARACTERS = 128;

/** Room for a file written by a here-document. A longer command is not parsed, and the person is asked. */
export const MAX_COMMAND_CHARACTERS = 64_000;

/** Each word may cost a file lookup. For a command with more, the person is asked. */
export const MAX_COMMAND_WORDS = 1000;

/** Scripts within scripts, as in `sh -c "echo $(…)"`. For deeper nesting, the person is asked. */
export const MAX_SCRIPT_DEPTH = 5;

/** The newest permission requests that a rule is tried against. */
export const TRIAL_PROMPTS = 500;

/** Of the requests that a trial matches, how many it lists. The rest are counted. */
export const TRIAL_EXAMPLES = 20;

/** Under the 4 s that the hook script waits. If a call's check takes longer, the person is asked. */
export const DECISION_MS = 3000;

/** If the files that a check needs have not answered by then, a deny that the call's words break is given. */
export const DENY_BY_WORDS_MS = 300;

/** For finding out whether a folder holds a guarded file. Past it, the person is asked. */
export const FOLDER_SEARCH_MS = 2000;

/** Each search is a process. For a call that reaches more folders, the person is asked. */
export const MAX_FOLDER_SEARCHES = 20;

/**
 * Periods when the rules were off, kept until dismissed. Past it, the oldest with no unchecked call goes
 * first.
 */
export const MAX_LAPSES = 5;
