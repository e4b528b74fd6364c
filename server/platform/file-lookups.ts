import { type FileFacts, type FolderEntry, isBlocked, ProjectFiles } from "./project-files.ts";

interface Answers {
  stat: FileFacts | undefined;
  lstat: FileFacts | undefined;
  realpath: string;
  readlink: string;
  readdir: FolderEntry[];
  readText: string | undefined;
}

type Question = [call: keyof Answers, path: string];

let pass: { known: Map<string, () => unknown>; wanted: Map<string, Question> } | undefined;

/**
 * What a call of `ProjectFiles` gives or throws, for code inside `withLookups`. Until the answer has
 * been fetched it is undefined, and the result of that pass is thrown away.
 */
export function lookUp<Call extends keyof Answers>(call: Call, path: string): Answers[Call] | undefined {
  if (!pass) throw new Error("lookUp was called outside withLookups.");
  const key = `${call} ${path}`;
  const answer = pass.known.get(key);
  if (!answer) pass.wanted.set(key, [call, path]);
  return answer?.() as Answers[Call] | undefined;
}

/** Runs a calculation that was written for `withLookups` once, with nothing known of any file. */
export function withoutLookups<T>(calculate: () => T): T {
  pass = { known: new Map(), wanted: new Map() };
  try {
    return calculate();
  } finally {
    pass = undefined;
  }
}

/**
 * Lets a synchronous calculation read a project's files without blocking. It is run again, with the
 * answers to all that it looked up, until it asks nothing new, so it must have no side effects.
 */
export async function withLookups<T>(project: string, calculate: () => T): Promise<T> {
  const files = new ProjectFiles(project);
  const known = new Map<string, () => unknown>();
  for (;;) {
    const wanted = new Map<string, Question>();
    pass = { known, wanted };
    try {
      const result = calculate();
      if (!wanted.size) return result;
    } catch (error) {
      if (!wanted.size) throw error;
    } finally {
      pass = undefined;
    }
    const fetched = [...wanted].map(async ([key, [call, path]]) => {
      try {
        const answer = await files[call](path);
        known.set(key, () => answer);
      } catch (error) {
        if (isBlocked(error)) throw error;
        known.set(key, () => {
          throw error;
        });
      }
    });
    await Promise.all(fetched);
  }
}
