import type { AgentHost, AgentKind, AgentParts } from "../agent.ts";
import { TOOLS } from "./calls/rule-subject.ts";
import { headlessIn } from "./headless/index.ts";
import { HookIntake } from "./hooks/intake.ts";
import { PromptSender } from "./prompts/sender.ts";
import { PromptTypist } from "./prompts/typist.ts";
import { startRequests } from "./requests/index.ts";
import { readScreen } from "./screen/screen.ts";
import { modesIn } from "./sessions/change-mode.ts";
import { listCommands, mention } from "./sessions/commands.ts";
import { interrupt } from "./sessions/interrupt.ts";
import { choiceArguments, LAUNCH_MODES, OFFERED } from "./sessions/launch-arguments.ts";
import { checkMcpServers } from "./sessions/mcp-check.ts";
import { createMoving } from "./sessions/moving.ts";
import { isClaudeProcess } from "./sessions/process.ts";
import { AGENT_NAME, SessionFiles } from "./sessions/session-files.ts";
import {
  accountEnvironment,
  accountOfTranscript,
  knownAccounts,
  rememberAccount,
} from "./settings/accounts.ts";
import { checksInServer, watchHooks } from "./setup/checks.ts";
import { parseStatusLine } from "./setup/status-line.ts";
import { recoverTodos } from "./todos/records.ts";
import { resumeArguments } from "./transcript/files.ts";
import { createTranscripts } from "./transcript/index.ts";

function readStatusLines({ sessions, onMessage }: AgentHost): void {
  onMessage("status-line", async (body) => {
    const usage = parseStatusLine(body);
    const session = sessions.live().find(({ conversationId }) => conversationId === usage?.conversationId);
    if (session && usage) sessions.reportUsage(session, usage);
    return undefined;
  });
}

function create(host: AgentHost): AgentParts {
  const { home, config, sessions } = host;
  const files = new SessionFiles(sessions.reportsChanged);
  host.onStop(() => files.dispose());
  const hooks = new HookIntake(sessions, () => files.latest.values());
  const sender = new PromptSender(host, hooks, files);
  const checkHooksFire = watchHooks(sessions, hooks);
  return {
    start() {
      const requests = startRequests({ host: host.requests, sessions, hooks, log: host.log }, home);
      host.onMessage("hook", requests.handleHook);
      host.onStop(requests.dispose);
      readStatusLines(host);
    },
    processes: {
      isOwn: isClaudeProcess,
      reports: () => files.read(),
      isOnScreen: (screen) => readScreen(screen).showing !== "unknown",
    },
    launching: {
      command: config.claudeCommand,
      howToInstall: "Install Claude Code, or set claudeCommand in config.json.",
      offers: async () => OFFERED,
      modes: LAUNCH_MODES,
      choiceArguments,
      resumeArguments,
    },
    accounts: {
      known: knownAccounts,
      remember: rememberAccount,
      environment: accountEnvironment,
      ofTranscript: accountOfTranscript,
    },
    moving: createMoving(hooks, files),
    prompts: {
      send: (session, prompt) => sender.send(session, prompt),
      typing: {
        isInPane: (pane) => new PromptTypist(pane).seesAgent(),
        clear: (session, typed) => sender.clear(session, typed),
      },
    },
    interrupt: (session) => interrupt(sessions, hooks, session),
    modes: modesIn(sessions),
    completions: { commands: (session) => listCommands(host, session), mention },
    transcripts: createTranscripts(),
    costCommand: "pocketdeck status-line install",
    storedTodos: recoverTodos,
    checkMcpServers: (cwd) => checkMcpServers(host, cwd),
    tools: TOOLS,
    headless: headlessIn(home),
    checks: (current) => checksInServer(home, current, checkHooksFire()),
  };
}

export const claude: AgentKind = { name: AGENT_NAME, label: "Claude Code", create };
