import { basename, dirname, join, relative } from "node:path";
import fuzzysort from "fuzzysort";
import type { Completion } from "../../shared/sessions/steering/contract.ts";
import { MAX_COMPLETIONS, MAX_MATCHED_PATH_BYTES } from "../../shared/sessions/steering/limits.ts";
import type { Completions } from "../agents/agent.ts";
import { ProjectFiles, unlessBlocked } from "../platform/project-files.ts";
import { Git, records } from "./git/git.ts";
import { findPlace } from "./git/place.ts";

const comparable = (name: string): string => name.normalize().toLowerCase();

/** What the typed folder holds, as a shell completes it. This also works outside a repository. */
async function inTypedFolder(cwd: string, typed: string): Promise<string[]> {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  const start = comparable(typed.slice(folder.length));
  if (folder.startsWith("/") || folder.split("/").includes("..")) return [];
  const entries = await new ProjectFiles(cwd).readdir(join(cwd, folder)).catch(unlessBlocked);
  return (entries ?? [])
    .filter(({ name }) => comparable(name).startsWith(start) && (start || !name.startsWith(".")))
    .map(({ name, kind }) => folder + name + (kind === "folder" ? "/" : ""))
    .sort();
}

/** Paths anywhere below `cwd` that hold the typed text. git does the searching, off the server's thread. */
async function inRepository(cwd: string, typed: string): Promise<string[]> {
  const place = typed && !typed.endsWith("/") && !/^\/|\.\./.test(typed) && (await findPlace(cwd));
  if (!place) return [];
  const below = relative(place.root, await new ProjectFiles(cwd).realpath(cwd));
  const escaped = (text: string): string => text.replace(/[*?[\\]/g, "\\$&");
  const patterns = [typed.normalize("NFC"), typed.normalize("NFD")].map(
    (text) => `:(icase)${below && `${escaped(below)}/`}*${escaped(text)}*`,
  );
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...patterns];
  const listing = await (await Git.open(place)).read(args, { maxBytes: MAX_MATCHED_PATH_BYTES });
  const paths = records(listing).map((path) => ({ path: relative(below, path) }));
  return fuzzysort
    .go(comparable(typed), paths, {
      key: ({ path }) => comparable(path),
      threshold: 0,
      limit: MAX_COMPLETIONS,
    })
    .map(({ obj }) => obj.path);
}

export async function completeFile(source: Completions, cwd: string, word: string): Promise<Completion[]> {
  const typed = word.replace(/^"/, "");
  const found = await Promise.all([inTypedFolder(cwd, typed), inRepository(cwd, typed)]);
  const paths = [...new Set(found.flat())].filter((path) => !/["\p{Cc}]/u.test(path));
  return paths.slice(0, MAX_COMPLETIONS).map((path) => ({
    text: source.mention(path),
    label: basename(path) + (path.endsWith("/") ? "/" : ""),
    description: dirname(path) === "." ? "" : dirname(path),
  }));
}
