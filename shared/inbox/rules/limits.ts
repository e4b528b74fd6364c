/** Each request is held against every rule. Past it: 409. */
export const MAX_RULES = 500;

/** Holds the longest path that macOS takes. Past it: 400. */
export const MAX_PATTERN_CHARACTERS = 1024;

/** Claude Code's own limit on a tool's name. Past it: 400. */
export const MAX_TOOL_NAME_CHARACTERS = 128;

/** Holds a file written by a here-document. A longer command is not read, and is asked. */
export const MAX_COMMAND_CHARACTERS = 64_000;

/** Each word may cost a look at the disk. A command with more is asked. */
export const MAX_COMMAND_WORDS = 1000;

/** Scripts within scripts, as in `sh -c "echo $(…)"`. A command with deeper ones is asked. */
export const MAX_SCRIPT_DEPTH = 5;

/** The newest permission requests that a rule is tried against. */
export const TRIAL_PROMPTS = 500;

/** Of the requests that a trial matches, how many it lists. The rest are counted. */
export const TRIAL_EXAMPLES = 20;

/** The hook script waits 4 s for a call's check. One that is not done by this is asked. */
export const DECISION_MS = 3000;

/** For finding out whether a folder holds a guarded file. Past it, the call is asked. */
export const FOLDER_SEARCH_MS = 2000;

/** Each is a process. A call that goes through more folders is asked. */
export const MAX_FOLDER_SEARCHES = 20;

/** Spells in which the rules were off, kept until dismissed. Past it, the oldest harmless one goes. */
export const MAX_LAPSES = 5;
