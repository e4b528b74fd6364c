import type { ErrorTable } from "../../platform/definitions.ts";

export const CONVERSATION_ERRORS = {
  unknown_conversation: { status: 404, message: "There is no such conversation. Pick one from the list." },
  unknown_picture: { status: 404, message: "There is no such picture. Open the conversation again." },
  mcp_check_failed: {
    status: 502,
    message: "The MCP servers could not be checked. Run `claude mcp list` in the session's folder.",
  },
} as const satisfies ErrorTable;
