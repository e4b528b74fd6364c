import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Invitation } from "../../../shared/access/devices/contract.ts";
import type { Answer, Item } from "../../../shared/inbox/contract.ts";
import type { Session } from "../../../shared/sessions/contract.ts";
import type { Rehearsal } from "../../agents/rehearsal.ts";
import { expectThat } from "./expect.ts";
import { Phone } from "./phone.ts";
import { lendPrograms } from "./programs.ts";
import type { Scratch } from "./scratch.ts";

export interface Step {
  id: string;
  name: string;
  /** Throws when the step fails. A text that it gives is shown beside it. */
  run(): Promise<unknown>;
}

/** pocketdeck's main job, as steps that each build on those before. `program` starts the agent. */
export function mainJob(scratch: Scratch, program: string, agent: Rehearsal): Step[] {
  const agentName = basename(program);
  let phone: Phone;
  let session: Session;

  const made = (file: string): boolean => existsSync(join(scratch.project, file));
  const screenOf = async ({ id }: Session): Promise<string> =>
    stripVTControlCharacters((await phone.call("GET /api/sessions/:id/screen", { params: { id } })).text);
  const answer = ({ id }: Item, body: Answer): Promise<unknown> =>
    phone.call("POST /api/inbox/:id/answer", { params: { id }, body });
  const pending = (what: string, fits: (item: Item) => boolean): Promise<Item> =>
    expectThat(what, async () => (await phone.call("GET /api/inbox")).items.find(fits));

  async function launch(command: string[]): Promise<Session> {
    return (await phone.call("POST /api/sessions", { body: { cwd: scratch.project, command } })).session;
  }

  function untilIdle(): Promise<unknown> {
    return expectThat("the agent to be at its prompt", async () => {
      const now = (await phone.call("GET /api/sessions")).sessions.find(({ id }) => id === session.id);
      if (now?.state === "ended") throw new Error(`The agent has ended: ${now.reason}`);
      return now?.agent && now.state === "idle";
    });
  }

  async function send(text: string): Promise<void> {
    await untilIdle();
    const body = { text, id: randomUUID() };
    await phone.call("POST /api/sessions/:id/prompt", { params: { id: session.id }, body });
  }

  function requestFor(file: string): Promise<Item> {
    // Any other path would mean that the request was read off the screen, and not reported by the agent.
    const fits = ({ kind, title, path }: Item): boolean =>
      kind === "permission" && title.includes(file) && path === "direct";
    return pending("the agent to report the request", fits);
  }

  /** Has the agent ask whether it may make `file`. */
  async function raise(file: string): Promise<Item> {
    await send(agent.promptToRun(`touch ${file}`));
    const item = await requestFor(file);
    if (made(file)) throw new Error("The command ran before it was allowed.");
    return item;
  }

  const ran = (file: string): Promise<unknown> => expectThat("the command to run", () => made(file));

  async function refused(file: string, words: string): Promise<void> {
    await expectThat("the model to be told why", () => agent.lastTold().includes(words));
    if (made(file)) throw new Error("The command ran all the same.");
  }

  const replied = (text: string): Promise<Item> =>
    pending("the reply", (item) => item.kind === "reply" && item.detail.text.includes(text));

  async function server(): Promise<void> {
    phone = new Phone(await scratch.startServer());
    const [script] = /\/assets\/[^"]+\.js/.exec(await (await phone.fetch("/")).text()) ?? [];
    if (!script || !(await phone.fetch(script)).ok) throw new Error("The app's files are not served.");
  }

  async function pairing(): Promise<void> {
    if ((await phone.fetch("/api/inbox")).ok) throw new Error("A device got in without pairing.");
    const { code } = await scratch.pocketdeck<Invitation>("pair");
    await phone.call("POST /api/pair", { body: { code, name: "Self-test" } });
    await phone.call("GET /api/inbox");
  }

  async function hooks(): Promise<void> {
    await scratch.pocketdeck("hooks", "install");
    const { checks } = await phone.call("POST /api/doctor", { body: {} });
    const problem = checks.find(({ id, status }) => id.startsWith("hooks") && status !== "ok");
    if (problem) throw new Error(problem.summary);
  }

  async function start(): Promise<void> {
    session = await launch([agentName, ...agent.askingArguments]);
    if (agent.trustOption) {
      const dialog = await pending(
        "the question whether to trust the folder",
        ({ kind }) => kind === "dialog",
      );
      await answer(dialog, { option: agent.trustOption });
    }
    await expectThat("the agent to start", async () => agent.hasStarted?.(await screenOf(session)) ?? true);
    await untilIdle();
  }

  async function allow(): Promise<void> {
    await answer(await raise("allowed"), { decision: "allow" });
    await ran("allowed");
  }

  async function deny(): Promise<void> {
    const message = "Not this one, please";
    await answer(await raise("denied"), { decision: "deny", message });
    await refused("denied", message);
  }

  async function desk(): Promise<void> {
    const { id } = await raise("at-the-desk");
    await expectThat("the dialog", async () => agent.showsRequest(await screenOf(session)));
    await sleep(agent.deskAllow.afterMs);
    await scratch.tmux("send-keys", "-t", session.pane ?? "", agent.deskAllow.key);
    await ran("at-the-desk");
    await expectThat("the card to say that it was answered at the desk", async () => {
      const { item } = await phone.call("GET /api/inbox/:id", { params: { id } });
      return item.status === "answered-elsewhere";
    });
  }

  async function reply(): Promise<void> {
    await send(agent.promptToSay("Shall I go on?"));
    await answer(await replied("Shall I go on?"), { message: agent.promptToSay("I went on.") });
    await replied("I went on.");
  }

  async function rule(): Promise<void> {
    const pattern = "touch forbidden";
    await phone.call("POST /api/rules", { body: { effect: "deny", tool: "Bash", pattern } });
    await send(agent.promptToRun(pattern));
    await refused("forbidden", pattern);
  }

  async function keys(): Promise<void> {
    const shell = await launch([scratch.env.SHELL ?? ""]);
    await expectThat("the shell's prompt", async () => (await screenOf(shell)).trim());
    const terminal = await phone.openTerminal(shell.id);
    try {
      terminal.send(Buffer.from("head -n 1 > keys\r"));
      await expectThat("the shell to run what was typed", () => made("keys"));
      terminal.send(Buffer.from("\x1b[B한\r"));
      const got = await expectThat("the keys", () => readFileSync(join(scratch.project, "keys"), "utf8"));
      // The down arrow has two spellings, and tmux sends the one that the pane has asked for.
      if (got.replace("O", "[") !== "\x1b[B한\n")
        throw new Error(`The down arrow and a Korean letter arrived as ${JSON.stringify(got)}.`);
    } finally {
      terminal.terminate();
    }
  }

  async function restart(): Promise<void> {
    await raise("after-restart");
    await scratch.killServer();
    await scratch.startServer();
    await answer(await requestFor("after-restart"), { decision: "allow" });
    await ran("after-restart");
  }

  return [
    { id: "programs", name: "The programs run", run: () => lendPrograms(scratch, program) },
    { id: "server", name: "The server serves the app", run: server },
    { id: "pairing", name: "A device pairs", run: pairing },
    ...(agent.needsHooks ? [{ id: "hooks", name: "The hooks reach the server", run: hooks }] : []),
    { id: "session", name: "A session starts in a new folder", run: start },
    { id: "allow", name: "A request is allowed", run: allow },
    { id: "deny", name: "A request is denied, with a reason", run: deny },
    { id: "desk", name: "A request is answered at the desk", run: desk },
    { id: "reply", name: "A reply is answered", run: reply },
    { id: "rule", name: "A deny rule stops a command", run: rule },
    { id: "keys", name: "A terminal's keys reach the shell", run: keys },
    { id: "restart", name: "A request outlives a crash of the server", run: restart },
  ];
}
