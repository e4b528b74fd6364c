import type { Subject } from "../claude/rule-subject.ts";
import { type CommandPart, commandPart } from "./commands.ts";
import { locate, type Place } from "./paths.ts";
import { readShell } from "./shell.ts";

/** One thing that a call does. An allow has to cover each of them. */
export interface Part {
  tool: string;
  /** For saying which one is not covered. */
  text: string;
  command?: CommandPart;
  place?: Place;
  url?: URL;
}

export interface Breakdown {
  parts: Part[];
  /** Why no rule may allow the call. */
  doubt: string | undefined;
}

function partsOf(tool: string, target: string, cwd: string): Breakdown {
  if (tool === "Bash") {
    const { commands, files, doubt } = readShell(target);
    const parts: Part[] = [
      ...commands.map((words) => ({ tool, text: words.join(" "), command: commandPart(words, cwd) })),
      ...files.flatMap((file) => partsOf(file.tool, file.path, cwd).parts),
    ];
    return { parts: parts.length ? parts : [{ tool, text: target }], doubt };
  }
  if (tool !== "WebFetch")
    return { parts: [{ tool, text: target, place: locate(target, cwd) }], doubt: undefined };
  const url = URL.parse(target) ?? undefined;
  const isPlain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  return {
    parts: [{ tool, text: target, url }],
    doubt: isPlain ? undefined : "It is not a plain web address.",
  };
}

export function breakDown({ tool, target, doubt }: Subject, cwd: string): Breakdown {
  if (target === undefined) return { parts: [{ tool, text: tool }], doubt };
  const found = partsOf(tool, target, cwd);
  return { parts: found.parts, doubt: doubt ?? found.doubt };
}
