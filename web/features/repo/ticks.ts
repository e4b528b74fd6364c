import { createMemo } from "solid-js";
import type { Shown } from "../../../shared/repo/contract.ts";
import type { WorkingFile } from "../../../shared/repo/model.ts";
import { createDraft } from "../../ui/draft.ts";

export interface Ticks {
  /** The ticked files that are still listed, each with the version that the person saw. */
  shown(): Shown[];
  has(file: WorkingFile): boolean;
  isStale(file: WorkingFile): boolean;
  /** Ticks these versions, in place of any earlier ones. */
  add(files: Shown[]): void;
  remove(files: Shown[]): void;
}

export function createTicks(root: string, listed: WorkingFile[]): Ticks {
  const none: Shown[] = [];
  const [ticked, setTicked] = createDraft(`ticks:${root}`, none);
  const versions = createMemo(() => new Map(ticked().map(({ path, version }) => [path, version])));
  const has = ({ path }: Shown): boolean => versions().has(path);
  const shown = (): Shown[] =>
    listed.filter(has).map(({ path }) => ({ path, version: versions().get(path) ?? "" }));
  function without(files: Shown[]): Shown[] {
    const paths = new Set(files.map(({ path }) => path));
    return shown().filter(({ path }) => !paths.has(path));
  }
  return {
    shown,
    has,
    isStale: (file) => has(file) && versions().get(file.path) !== file.version,
    add: (files) => setTicked([...without(files), ...files.map(({ path, version }) => ({ path, version }))]),
    remove: (files) => setTicked(without(files)),
  };
}
