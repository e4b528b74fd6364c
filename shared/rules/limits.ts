/** Each prompt is held against every rule. Past it: 409. */
export const MAX_RULES = 500;

/** Holds the longest path that macOS takes. Past it: 400. */
export const MAX_PATTERN_CHARACTERS = 1024;

/** Claude Code's own limit on a tool's name. Past it: 400. */
export const MAX_TOOL_NAME_CHARACTERS = 128;

/** Holds a file written by a here-document. A longer command is not read, and is asked. */
export const MAX_COMMAND_CHARACTERS = 64_000;

/** Each word may cost a look at the disk. A command with more is read only that far, and never allowed. */
export const MAX_COMMAND_WORDS = 1000;

/** Scripts within scripts, as in `sh -c "echo $(…)"`. Deeper ones are not searched for something to deny. */
export const MAX_SCRIPT_DEPTH = 5;

/** The newest permission prompts that a rule is tried against. */
export const TRIAL_PROMPTS = 500;

/** Of the prompts that a trial matches, how many it lists. The rest are counted. */
export const TRIAL_EXAMPLES = 20;
