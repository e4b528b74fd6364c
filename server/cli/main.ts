#!/usr/bin/env node
async function run(args: string[]): Promise<unknown> {
  const [group, name, n = ""] = args;
  // The server outlives upgrades, so it runs from a single file and never loads a part of another build.
  const single = import.meta.url.replace(/[^/]+$/, "up.js");
  if (group === "up" && import.meta.url !== single) return import(single);
  // An agent runs these two at every step, and loading all the commands costs more than they do.
  if (args.length === 3 && group === "todo" && (name === "doing" || name === "done") && /^\d+$/.test(n)) {
    const { doing, done } = await import("./todo-actions.ts");
    return name === "doing" ? doing(n, {}) : done([n], {});
  }
  return (await import("./program.ts")).program.parseAsync();
}

run(process.argv.slice(2)).catch(async (cause: Error) => (await import("./fail.ts")).fail(cause));
