import { type IncomingMessage, type OutgoingHttpHeaders, ServerResponse, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";

/** A request, and where its answer goes: a response, or the bare socket of an upgrade. */
export interface Exchange {
  request: IncomingMessage;
  client: ServerResponse | Duplex;
}

export function responseHead(status: number, headers: OutgoingHttpHeaders): string {
  const lines = Object.entries(headers).flatMap(([name, values]) =>
    [values].flat().map((value) => `${name}: ${value}\r\n`),
  );
  return `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n`;
}

/** An answer of pocketdeck's own. */
export function answer({ client }: Exchange, status: number, headers: OutgoingHttpHeaders, body = ""): void {
  const all = { ...headers, "cache-control": "no-store", "content-length": Buffer.byteLength(body) };
  if (client instanceof ServerResponse) client.writeHead(status, all).end(body);
  else client.end(responseHead(status, { ...all, connection: "close" }) + body, () => client.destroy());
}

const STYLE =
  ":root{color-scheme:light dark;font:16px/1.5 system-ui}body{max-width:28em;margin:20vh auto;padding:0 24px}";

/** A page for a person. `title` and `advice` are HTML. */
export function explain(exchange: Exchange, status: number, title: string, advice: string): void {
  const head = `<meta name="viewport" content="width=device-width"><title>${title}</title><style>${STYLE}</style>`;
  const page = `<!doctype html><html lang="en">${head}<main><h1 style="font-size:20px">${title}</h1><p>${advice}</main>`;
  answer(exchange, status, { "content-type": "text/html; charset=utf-8" }, page);
}

export function refuseStranger(exchange: Exchange): void {
  const inFrame = exchange.request.headers["sec-fetch-dest"] === "iframe";
  const advice = inFrame
    ? "Reload it. If this stays, the browser keeps no cookie for a frame: choose <b>Open in a tab</b>."
    : "A link works once, and a preview ends with its session. Open it again from pocketdeck.";
  explain(exchange, 401, "This preview is not open to this browser", advice);
}
