import { randomUUID } from "node:crypto";
import { upgradeWebSocket } from "@hono/node-server";
import { WebSocket } from "ws";
import { AppError } from "../../../shared/errors.ts";
import { PROBE_TIMEOUT_MS } from "../../../shared/transport/limits.ts";
import { type Finding, failed, note, ok, warning } from "../../platform/checks.ts";
import { errorCode } from "../../platform/files.ts";
import type { Core } from "../../transport/core.ts";
import type { Tunnel } from "../../transport/tunnel/tunnel.ts";

const KEY_HEADER = "x-pocketdeck-echo";
const ECHO = "echo";

/** Why `url` does not answer, in a word or two. Undefined if it does. */
async function httpFault(url: string): Promise<string | undefined> {
  const options = { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS), redirect: "manual" as const };
  return fetch(`${url}/api/health`, options).then(
    async ({ ok, status, body }) => {
      await body?.cancel();
      return ok ? undefined : `HTTP ${status}`;
    },
    (error: Error) => errorCode(error.cause) ?? "no answer",
  );
}

function socketFault(url: string, key: string): Promise<string | undefined> {
  const headers = { [KEY_HEADER]: key };
  const socket = new WebSocket(`${url.replace("http", "ws")}/api/doctor/echo`, { headers, origin: url });
  return new Promise<string | undefined>((resolve) => {
    AbortSignal.timeout(PROBE_TIMEOUT_MS).onabort = () => resolve("no answer");
    socket.on("message", (data) => resolve(String(data) === ECHO ? undefined : "another program's answer"));
    socket.on("unexpected-response", (_, { statusCode }) => resolve(`HTTP ${statusCode}`));
    socket.on("error", (error) => resolve(errorCode(error) ?? "closed"));
    socket.on("close", () => resolve("closed"));
  }).finally(() => socket.terminate());
}

function fixFor(fault: string, port: number): string {
  if (/^(ENOTFOUND|EAI_AGAIN)$/.test(fault))
    return "The name does not resolve here. Check its DNS record and the network.";
  if (/CERT|SSL|TLS/.test(fault))
    return "Its certificate is not valid. On Cloudflare, use one label before the domain.";
  if (/^HTTP (30\d|40[13])$/.test(fault))
    return "Something in front asks for a login, or changes the Host header. Let it through.";
  return `Have the tunnel or proxy lead to http://127.0.0.1:${port}.`;
}

/** Gives the check of the public address: this very server must answer there, over a WebSocket too. */
export function offerEcho({ api, addresses }: Core, tunnel: Tunnel): () => Promise<Finding> {
  const keys = new Set<string>();
  api.handle("GET /api/doctor/echo", ({ context }) => {
    if (!keys.delete(context.req.header(KEY_HEADER) ?? "")) throw new AppError("unpaired");
    if (!context.req.header("upgrade")) throw new AppError("bad_request", "This route is a WebSocket.");
    return upgradeWebSocket(context, {
      onOpen(_, socket) {
        socket.send(ECHO);
        socket.close();
      },
    });
  });

  return async () => {
    const { kind, state, url, problem } = tunnel.status;
    const setUp = "Run `pocketdeck tunnel setup`.";
    if (api.admission.isLocked())
      return failed("pocketdeck is locked.", "Run `pocketdeck unlock` at the desk.");
    if (state === "missing")
      return failed(`The ${kind} tunnel's program is not installed.`, problem ?? setUp);
    if (state === "starting") return warning("The tunnel is still opening.", "Check again in a minute.");
    if (state === "down") {
      const fix = "Check the network, and see `pocketdeck service logs`.";
      return failed(`The ${kind} tunnel is down.`, fix, problem ?? undefined);
    }
    if (!url) return warning("There is no public address, so a phone cannot connect.", setUp);

    const fault = await httpFault(url);
    if (fault) return failed(`The address does not answer (${fault}).`, fixFor(fault, addresses.port), url);
    const key = randomUUID();
    keys.add(key);
    const noSocket = await socketFault(url, key).finally(() => keys.delete(key));
    if (noSocket) {
      const fix =
        "Allow WebSockets in the proxy or in Cloudflare, and see that no other machine serves the address.";
      return failed(`Pages load, and a WebSocket does not reach this server (${noSocket}).`, fix, url);
    }
    // This machine reaches its own name through the tailnet, so the public relay was not tried.
    if (kind === "funnel" || kind === "tailscale")
      return ok("It answers in the tailnet, over a WebSocket too.", url);
    const works = "It answers from outside, over a WebSocket too.";
    return kind === "quick" ? note(`${works} It changes at each start.`, url) : ok(works, url);
  };
}
