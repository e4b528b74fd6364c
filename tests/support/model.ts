import { type ModelRequest, tool } from "../../server/agents/scripted-model.ts";

export * from "../../server/agents/scripted-model.ts";

/** Claude Code takes a plan from a file, which it names in the request. */
export const writePlan = (content: string) => (request: ModelRequest) =>
  tool("Write", { file_path: /\/[^\s"\\]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(request))?.[0], content });
