import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { WebSocket } from "ws";
import { SOCKET_NAME } from "../../server/platform/home.ts";
import type { Item } from "../../shared/inbox/contract.ts";
import { WATCH_MS } from "../../shared/inbox/limits.ts";
import type { Role } from "../../shared/platform/roles.ts";
import type { Session } from "../../shared/sessions/contract.ts";
import { sparePort } from "./port.ts";
import { CLI, killGroup, type Sandbox } from "./sandbox.ts";
import { until } from "./wait.ts";

/** An HTTP client with one device's cookie, or with none. */
export function clientFor(url: string, cookie = "") {
  async function request(method: string, path: string, body?: unknown, headers = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { cookie, "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    // biome-ignore lint/suspicious/noExplicitAny: tests assert on the shape
    const reply: any = await (isJson ? response.json() : response.text());
    return { status: response.status, headers: response.headers, body: reply };
  }
  const get = (path: string) => request("GET", path);
  const post = (path: string, body?: unknown) => request("POST", path, body);
  const sessions = async (): Promise<Session[]> => (await get("/api/sessions")).body.sessions;
  const items = async (): Promise<Item[]> => (await get("/api/inbox")).body.items;
  /** Requests and gates. Nearly every turn also leaves a reply, which most tests are not about. */
  const inbox = async () => (await items()).filter(({ kind }) => kind !== "reply");
  const replies = async () => (await items()).filter((item) => item.kind === "reply");
  return {
    cookie,
    request,
    get,
    post,
    sessions,
    inbox,
    replies,
    /** Waits for a pending reply whose title holds `text`. A terminal that was just used puts it off by `WATCH_MS`. */
    reply: (text = "") =>
      until(async () => (await replies()).find(({ title }) => title.includes(text)), {
        timeoutMs: 2 * WATCH_MS,
      }),
    answer: (item: { id: string }, answer: object) => post(`/api/inbox/${item.id}/answer`, answer),
    /** Waits for a pending item whose title holds `text`. */
    item: (text = "") => until(async () => (await inbox()).find(({ title }) => title.includes(text))),
    /** Waits for a session with these fields. */
    session: (fields: Partial<Session>) =>
      until(async () => {
        const all = await sessions();
        const match = all.find((one) => Object.entries(fields).every(([key, value]) => one[key] === value));
        if (!match) throw new Error(`No ${JSON.stringify(fields)} in ${JSON.stringify(all)}`);
        return match;
      }),
    socket: (path: string, headers = {}) =>
      new WebSocket(url.replace("http", "ws") + path, { headers: { cookie, ...headers } }),
  };
}

export type Client = ReturnType<typeof clientFor>;

/** Asks the server's socket, which saves a process. Only the command gets through a long path or a running loop. */
async function createInvitation(sandbox: Sandbox, role: Role) {
  const socketPath = join(sandbox.dataDir, SOCKET_NAME);
  const call = request({ socketPath, method: "POST", path: "/local/invitations", agent: false });
  const [response] = await once(call.end(JSON.stringify({ role })), "response").catch(() => []);
  const invitation = response && (await json(response));
  if (response?.statusCode === 200) return invitation;
  return JSON.parse((await sandbox.pocketdeck("pair", "--role", role, "--json")).stdout);
}

/** Runs the built `pocketdeck up` in the sandbox, on a free port that it keeps across restarts. */
export async function startServer(sandbox: Sandbox & { cli?: string }, args: string[] = []) {
  let output = "";

  async function launch(port: string) {
    output = "";
    const child = spawn(process.execPath, [sandbox.cli ?? CLI, "up", "--port", port, ...args], {
      env: sandbox.env,
      cwd: sandbox.home,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const exited = once(child, "exit");
    const drained = once(child, "close");
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        output += data;
      });
    }
    const stop = async (signal: NodeJS.Signals = "SIGTERM") => {
      child.kill(signal);
      await exited;
    };
    sandbox.onDispose(async () => {
      await stop();
      killGroup(child.pid as number);
    });
    const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0];
    await until(() => address() || child.exitCode !== null, { everyMs: 10 });
    if (child.exitCode !== null) {
      await drained;
      throw new Error(`pocketdeck did not start:\n${output}`);
    }
    return { url: address() as string, pid: child.pid as number, stop };
  }

  let running = await launch(String(await sparePort()));
  const { url } = running;
  const invite = (role: Role = "full") => createInvitation(sandbox, role);
  return {
    url,
    port: Number(new URL(url).port),
    pid: () => running.pid,
    output: () => output,
    stop: (signal?: NodeJS.Signals) => running.stop(signal),
    /** Starts it again after `stop`. */
    async start() {
      running = await launch(new URL(url).port);
    },
    invite,
    async pair(role: Role = "full", name = `${role} device`) {
      const { headers, body } = await clientFor(url).post("/api/pair", {
        code: (await invite(role)).code,
        name,
      });
      return { ...clientFor(url, headers.getSetCookie()[0]?.split(";")[0]), id: body.device.id as string };
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** With the module at `probe` loaded into the server, and into nothing else that the sandbox starts. */
export function startProbedServer(sandbox: Sandbox, probe: string) {
  return startServer({
    ...sandbox,
    env: { ...sandbox.env, NODE_OPTIONS: `--import=${JSON.stringify(probe)}` },
  });
}
