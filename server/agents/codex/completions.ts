import type { Completions } from "../agent.ts";

export const COMPLETIONS: Completions = {
  // The other slash commands belong to Codex's terminal.
  commands: async () => [{ name: "compact", description: "Summarise the conversation to free up context" }],
  /** Codex names a file by its bare path. A folder keeps its "@", so that the rest can be completed. */
  mention(path) {
    const hasSpace = /\s/.test(path);
    if (path.endsWith("/")) return hasSpace ? `@"${path}` : `@${path}`;
    return hasSpace ? `"${path}" ` : `${path} `;
  },
};
