import type { AgentKind } from "../../server/agents/agent.ts";
import type { Happening } from "../../server/agents/session.ts";

/**
 * An agent with no process, terminal, hook or file. It has one session, which takes each prompt for a
 * command, asks to run it, and replies with what it was told.
 */
export const toy: AgentKind = {
  name: "toy",
  label: "Toy",
  create({ sessions, requests, home }) {
    const tell = (happening: Happening) => sessions.receive({ conversationId: "one", cwd: home, happening });
    return {
      start() {
        requests.addSource("toy", {
          prepare: async (item, answer) => async () => {
            await tell({ type: "stopped", backgroundTasks: 0, reply: `${item.title}: ${answer.decision}` });
            return "taken";
          },
        });
        void tell({ type: "started" });
      },
      prompts: {
        async send(session, { text }) {
          await tell({ type: "prompted", text });
          const action = { type: "command", command: text } as const;
          const detail = { tool: "Bash", description: null, agent: null, action, fields: [], always: null };
          const card = { kind: "permission", title: text, detail } as const;
          requests.raise({ source: "toy", key: text, sessionId: session.id, card, path: "direct" });
        },
      },
    };
  },
};
