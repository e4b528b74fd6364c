import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { WebSocket } from "ws";
import { paneAt } from "../support/claude.ts";
import { startBehindProxy, startLinkProxy } from "../support/link-proxy.ts";
import { createSandbox, ROOT } from "../support/sandbox.ts";
import { clientFor } from "../support/server.ts";
import { speakFrames, terminalSocket } from "../support/terminal-client.ts";
import { sleep, until } from "../support/wait.ts";
import { timed } from "./figure.ts";

export const SLOW_LINK = { bitsPerSecond: 1_000_000, roundTripMs: 150 };
export const PROMPT = "%%ready%%";
export const SHELL = ["env", `PS1=${PROMPT} `, "sh"];
export const ECHO = ["sh", "-c", `stty raw -echo; echo ${PROMPT}; exec cat`];

/** Output that hardly compresses: the worst case for a slow link. */
export const FLOOD = "base64 </dev/urandom";

const SIZE = { columns: 120, rows: 41 };

function findTtyd(): string | undefined {
  const prefix = join(ROOT, "node_modules", ".cache", "ttyd");
  const installed = join(prefix, "bin", "ttyd");
  const onPath = which.sync("ttyd", { nothrow: true });
  if (onPath) return onPath;
  if (!existsSync(installed))
    spawnSync("micromamba", ["create", "-yq", "-p", prefix, "-c", "conda-forge", "ttyd"]);
  return existsSync(installed) ? installed : undefined;
}

/** What the benches need of either relay's client. */
export function clientOver(
  socket: Pick<WebSocket, "terminate"> & EventEmitter,
  type: (keys: string) => void,
  output: EventEmitter,
) {
  return {
    type,
    /** Resolves when `text` next comes in the output. */
    sees: (text: string) =>
      new Promise<void>((resolve, reject) => {
        let tail = "";
        const onClose = () => reject(new Error(`The socket closed before "${text}" came.`));
        socket.once("close", onClose);
        output.on("data", function look(data: Buffer) {
          tail = tail.slice(-text.length) + data.toString("latin1");
          if (!tail.includes(text)) return;
          output.off("data", look);
          socket.off("close", onClose);
          resolve();
        });
      }),
    async close() {
      socket.terminate();
      await once(socket, "close");
    },
  };
}

export type BenchClient = ReturnType<typeof clientOver>;

/** Samples the time from a key to its echo, in a pane that runs `ECHO`. */
export const echoOf = (client: BenchClient) => async () => {
  await sleep(3);
  return timed(() => {
    const echo = client.sees("~");
    client.type("~");
    return echo;
  });
};

async function startRig() {
  const sandbox = await createSandbox();
  const { server, front } = await startBehindProxy(sandbox);
  const device = await server.pair();

  async function launch(command: string[]) {
    const { session } = (await device.post("/api/sessions", { cwd: sandbox.project, command })).body;
    return { ...paneAt(sandbox, session.pane), sessionId: session.id as string };
  }

  type Pane = Awaited<ReturnType<typeof launch>>;

  async function reach(port: number, link?: Parameters<typeof startLinkProxy>[1]) {
    const proxy = link && (await startLinkProxy(() => port, link));
    sandbox.onDispose(() => proxy?.stop());
    return { url: proxy?.url ?? `http://127.0.0.1:${port}`, bytes: () => proxy?.bytes.down ?? 0 };
  }

  async function pocketdeck(pane: Pane, link?: object) {
    const way = await reach(server.port, link);
    function connect() {
      const output = new EventEmitter();
      const client = clientFor(way.url, device.cookie);
      const frames = speakFrames(terminalSocket(client, pane.sessionId, SIZE), (data) =>
        output.emit("data", data),
      );
      return { ...clientOver(frames.socket, frames.type, output), stall: frames.stall };
    }
    return { ...way, connect };
  }

  async function ttyd(pane: Pane, link?: object) {
    // With its default pings it drops a flooded slow link. With no graphics card, WebGL would slow it.
    const options = ["-W", "-i", "127.0.0.1", "-p", "0", "-P", "300", "-t", "rendererType=dom"];
    const attach = ["tmux", "-u", "-S", sandbox.tmuxSocket, "attach", "-t", pane.id];
    const child = spawn(findTtyd() as string, [...options, ...attach], { env: sandbox.env });
    sandbox.onDispose(() => child.kill("SIGKILL"));
    let log = "";
    child.stderr.on("data", (data) => {
      log += data;
    });
    const way = await reach(Number(await until(() => /Listening on port: (\d+)/.exec(log)?.[1])), link);
    function connect() {
      const output = new EventEmitter();
      const socket = new WebSocket(`${way.url.replace("http", "ws")}/ws`, "tty");
      socket.on("error", () => {});
      socket.on("open", () => socket.send(Buffer.from(JSON.stringify({ AuthToken: "", ...SIZE }))));
      socket.on("message", (frame: Buffer) => frame[0] === 0x30 && output.emit("data", frame.subarray(1)));
      return clientOver(socket, (keys) => socket.send(Buffer.from(`0${keys}`)), output);
    }
    return { ...way, connect };
  }

  return { sandbox, server, front, launch, pocketdeck, ttyd };
}

type Rig = Awaited<ReturnType<typeof startRig>>;

/** Makes a bench of `measure`. One that compares with ttyd says so and measures nothing if there is none. */
export function withRig<T>(measure: (rig: Rig) => AsyncIterable<T>, { needsTtyd = true } = {}) {
  return async function* (): AsyncIterable<T> {
    if (needsTtyd && !findTtyd()) {
      console.log(
        "  not measured: put ttyd on the PATH (`brew install ttyd`), or micromamba to install it with",
      );
      return;
    }
    const rig = await startRig();
    try {
      yield* measure(rig);
    } finally {
      await rig.sandbox.dispose();
    }
  };
}
