#!/usr/bin/env node
async function run(args: string[]): Promise<unknown> {
  const [group, name, n = ""] = args;
  // An agent runs these two at every step, and loading all the commands costs more than they do.
  if (args.length === 3 && group === "todo" && (name === "doing" || name === "done") && /^\d+$/.test(n)) {
    const { doing, done } = await import("./todo-actions.ts");
    return name === "doing" ? doing(n, {}) : done([n], {});
  }
  return (await import("./program.ts")).program.parseAsync();
}

run(process.argv.slice(2)).catch(async (cause: Error) => (await import("./fail.ts")).fail(cause));
