import { Item } from "../../shared/inbox/contract.ts";

const fields = [{ name: "title", value: "Fix\u001B[2K it" }];
export const item = (id: string, more = {}) =>
  Item.parse({
    id,
    kind: "permission",
    title: id,
    sessionId: null,
    status: "pending",
    path: "direct",
    createdAt: 0,
    endedAt: null,
    outcome: null,
    detail: {
      tool: "mcp__tracker__create",
      description: null,
      agent: null,
      account: null,
      action: { type: "fields" },
      fields,
      always: null,
    },
    ...more,
  });

export const answered = (delivery: string, deviceId = "me") => ({
  status: "answered",
  outcome: { answer: { decision: "allow" }, deviceId, deviceName: "iPad", delivery },
});
