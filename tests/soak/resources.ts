import { execFileSync } from "node:child_process";
import { lineage, listProcesses } from "../../server/platform/processes.ts";
import { countDescriptors } from "../support/descriptors.ts";
import { sleep } from "../support/wait.ts";

export interface Resources {
  memoryMb: number;
  descriptors: number;
  processes: number;
}

const output = (file: string, ...args: string[]) => execFileSync(file, args, { encoding: "utf8" });

/** The server at rest, and all that runs under it, tmux or a hook. The least of ten samples leaves out passing work. */
export async function measureResources(server: number, otherRoots: () => number[]): Promise<Resources> {
  const least = { memoryMb: Infinity, descriptors: Infinity, processes: Infinity };
  for (let sample = 0; sample < 10; sample++) {
    const table = await listProcesses();
    const roots = [server, ...otherRoots()];
    const now = {
      memoryMb: Number(output("ps", "-o", "rss=", "-p", String(server))) / 1024,
      descriptors: countDescriptors(server),
      processes: [...table.keys()].filter((pid) => lineage(table, pid).some((one) => roots.includes(one.pid)))
        .length,
    };
    for (const name of Object.keys(least)) least[name] = Math.min(least[name], now[name]);
    await sleep(150);
  }
  return least;
}
