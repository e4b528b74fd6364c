import { spinner } from "@clack/prompts";
import { poll } from "../platform/poll.ts";

/** Shows `doing` and the time that it has taken, until `work` has ended. */
export async function withProgress<T>(doing: string, work: () => Promise<T>): Promise<T> {
  const shown = spinner({ indicator: "timer" });
  shown.start(doing);
  try {
    return await work();
  } finally {
    shown.clear();
  }
}

/** As `poll`, for something that the person has to do. Enter gives up early. */
export function waitForPerson<T>(
  doing: string,
  probe: () => Promise<T>,
  withinMs: number,
): Promise<NonNullable<T> | undefined> {
  let skipped = false;
  const onKey = (_: string, key?: { name?: string }): void => {
    skipped ||= key?.name === "return";
  };
  return withProgress(`${doing} (Enter skips)`, async () => {
    process.stdin.on("keypress", onKey);
    const look = async () => {
      const found = await probe();
      return (found || skipped) && { found: found || undefined };
    };
    const end = await poll(look, withinMs).finally(() => process.stdin.off("keypress", onKey));
    return end ? end.found : undefined;
  });
}
