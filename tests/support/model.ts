import { type ModelRequest, type Reply, tool } from "../../server/agents/scripted-model.ts";

export * from "../../server/agents/scripted-model.ts";

/** One reply with the calls of several. */
export const together = (...replies: Reply[]): Reply => ({
  tools: replies.flatMap(({ tools = [] }) => tools),
});

/** Claude Code takes a plan from a file, which it names in the request. */
export const writePlan = (content: string) => (request: ModelRequest) =>
  tool("Write", { file_path: /\/[^\s"\\]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(request))?.[0], content });
