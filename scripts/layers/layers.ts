import { posix } from "node:path";

/** The parts of each folder, lowest first. A part imports only those before it. */
const LAYERS: Record<string, string[]> = {
  server: [
    "platform",
    "transport",
    "access",
    "tmux",
    "agents",
    "sessions",
    "terminal",
    "repo",
    "inbox",
    "todos",
    "loop",
    "machines",
    "host",
    "server.ts",
    "cli",
  ],
  web: ["ui", "client", "features", "app", "main.tsx", "sw"],
  "web/features": ["machines", "access", "sessions", "repo", "todos", "terminal", "inbox", "loop", "host"],
};

/** The only files that may name an agent's folder. */
const WIRING = ["server/server.ts", "server/cli/agents.ts"];

/** An agent is handed all else that it needs. */
const FOR_AGENTS = /^(shared|server\/(platform|tmux|agents))\//;

/** From one file to another, by their paths in the repository. */
export type Import = [from: string, to: string];

const agentOf = (path: string): string | undefined => /^server\/agents\/([^/]+)\//.exec(path)?.[1];

function layerProblem([from, to]: Import): string | undefined {
  if (agentOf(to) && agentOf(to) !== agentOf(from) && !WIRING.includes(from))
    return "only the wiring names an agent's folder";
  if (agentOf(from) && !FOR_AGENTS.test(to)) return "an agent knows only platform, tmux and shared";
  for (const [folder, order] of Object.entries(LAYERS)) {
    if (![from, to].every((path) => path.startsWith(`${folder}/`))) continue;
    const [importer = "", imported = ""] = [from, to].map(
      (path) => posix.relative(folder, path).split("/")[0],
    );
    const unknown = [importer, imported].find((part) => !order.includes(part));
    if (unknown) return `${unknown} has no place among the layers of ${folder}`;
    if (order.indexOf(imported) > order.indexOf(importer)) return `${imported} is above ${importer}`;
  }
  return undefined;
}

/** The two parts of their nearest common folder that an import joins. That folder's own files are one part. */
function partsJoined([from, to]: Import): Import {
  const [a = [], b = []] = [from, to].map((path) => posix.dirname(path).split("/"));
  const fork = a.findIndex((name, at) => name !== b[at]);
  const depth = (fork < 0 ? a.length : fork) + 1;
  return [a.slice(0, depth).join("/"), b.slice(0, depth).join("/")];
}

/** Whether the order in `LAYERS` already decides about an import between these two parts. */
const isLayered = (parts: Import): boolean =>
  parts.some((part) => part in LAYERS && parts.some((other) => posix.dirname(other) === part));

/** One line for each import against the layers, and for each that closes a cycle among folders. */
export function importProblems(imports: Import[]): string[] {
  const next = new Map<string, Set<string>>();
  for (const [from, to] of imports.map(partsJoined).filter((parts) => !isLayered(parts)))
    if (from !== to) next.set(from, (next.get(from) ?? new Set()).add(to));

  function cycleProblem(one: Import): string | undefined {
    const [from, to] = partsJoined(one);
    if (!next.get(from)?.has(to)) return undefined;
    const reached = new Set([to]);
    for (const part of reached) for (const further of next.get(part) ?? []) reached.add(further);
    return reached.has(from) ? `${to} leads back to ${from}` : undefined;
  }

  return imports.flatMap((one) => {
    const problem = layerProblem(one) ?? cycleProblem(one);
    return problem ? `${one[0]} imports ${one[1]}, but ${problem}.` : [];
  });
}
