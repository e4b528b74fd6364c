import type { Completions } from "../agent.ts";

export const COMPLETIONS: Completions = {
  // Slash commands belong to Codex's terminal. The app server would hand one to the model as text.
  commands: async () => [],
  /** Codex names a file by its bare path. A folder keeps its "@", so that the rest can be completed. */
  mention(path) {
    const hasSpace = /\s/.test(path);
    if (path.endsWith("/")) return hasSpace ? `@"${path}` : `@${path}`;
    return hasSpace ? `"${path}" ` : `${path} `;
  },
};
