// Unsaved edits belong to their file. They outlast the session, the page and the file itself.
import { createSignal } from "solid-js";
import { LASTING_DRAFT_PREFIX } from "../../ui/draft.ts";
import { readStored, writeStored } from "../../ui/stored.ts";

export interface TreeFile {
  /** Of its working tree, as `folderOn` names it. */
  root: string;
  path: string;
}

export interface Edit {
  text: string;
  /** Of the file that the edits began from. */
  version: string;
}

const keyOf = ({ root, path }: TreeFile): string => LASTING_DRAFT_PREFIX + JSON.stringify({ root, path });

/** Those that the browser had no room for. They last as long as the page. */
const unstored = new Map<string, Edit>();

function listKeys(): string[] {
  const stored = Object.keys(localStorage).filter((key) => key.startsWith(LASTING_DRAFT_PREFIX));
  return [...new Set([...stored, ...unstored.keys()])].sort();
}

const [keys, setKeys] = createSignal(listKeys(), { equals: (a, b) => String(a) === String(b) });
addEventListener("storage", () => setKeys(listKeys()));

export function editedFiles(): TreeFile[] {
  return keys().map((key) => JSON.parse(key.slice(LASTING_DRAFT_PREFIX.length)));
}

export function keptEdit(file: TreeFile): Edit | undefined {
  return unstored.get(keyOf(file)) ?? readStored<Edit>(keyOf(file))?.value;
}

/** Null forgets them. */
export function keepEdit(file: TreeFile, edit: Edit | null): void {
  const key = keyOf(file);
  if (writeStored(key, edit) || !edit) unstored.delete(key);
  else unstored.set(key, edit);
  setKeys(listKeys());
}
