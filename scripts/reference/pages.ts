import { apiPage } from "./api.ts";
import { limitsPage } from "./limits.ts";
import { settingsPage } from "./settings.ts";

const NOTE = "<!-- Made by `npm run docs`. Edit the source, not this file. -->\n";

/** Each generated page's text, by its path in the repository. */
export async function referencePages(): Promise<Record<string, string>> {
  return {
    "docs/reference/api.md": NOTE + (await apiPage()),
    "docs/reference/settings.md": NOTE + (await settingsPage()),
    "docs/reference/limits.md": NOTE + (await limitsPage()),
  };
}
