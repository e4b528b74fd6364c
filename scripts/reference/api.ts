import { z } from "zod";
import { isAudited } from "../../shared/access/audited.ts";
import { ERRORS } from "../../shared/errors.ts";
import * as link from "../../shared/live-state.ts";
import type { Route } from "../../shared/platform/definitions.ts";
import { MAX_BODY_BYTES } from "../../shared/platform/limits.ts";
import { ROUTES } from "../../shared/routes.ts";
import { formatLimit } from "./limits.ts";
import { Shapes } from "./shapes.ts";
import { code, commentOn, loadSources, table } from "./sources.ts";

const INTRODUCTION = `# API

Routes under \`/api\` are on the TCP port. Each takes the cookie that \`POST /api/pair\` sets. A browser on plain http calls them under \`/~\` and 32 hex digits of its choice, to which its cookie is then limited. Routes under \`/local\` are on the Unix socket alone, and take none:

\`\`\`sh
curl --unix-socket ~/.pocketdeck/pocketdeck.sock http://localhost/local/sessions
\`\`\`

Beside each route stands the lowest role that may call it. *Passkey* means that a device which has one must have used it lately; so must one whose answer needs \`full\`. *Audited* means that each call is in the audit log. [SECURITY.md](../../SECURITY.md) has both.

At a [home](../machines.md), a route under \`/api\` goes to the machine that owns its \`:id\`. One with no id takes \`?machine=NAME\`, and without that is for the home. *Home only* routes take neither. Those marked *all machines* list, or act on, every machine unless they name one.

Bodies and replies are JSON, and a body holds at most ${formatLimit("_BYTES", MAX_BODY_BYTES)} unless its route says otherwise. \`?\` marks a field that may be left out, \`[T]\` is a list, and \`≤\` is the greatest length or value. A failure is \`{"error": {"code", "message"}}\`, with one of the [codes below](#errors).`;

function describeRoute(key: string, route: Route, comment: string, shapes: Shapes): string {
  const traits = [
    code(route.access),
    route.access === "full" && route.passkey !== false && "passkey",
    isAudited(key, route) && "audited",
    route.socket && "WebSocket",
    route.reach === "home" && "home only",
    (route.lists || route.reach === "all") && "all machines",
    route.maxBodyBytes && `up to ${formatLimit("_BYTES", route.maxBodyBytes)}`,
  ];
  const parts = { Query: route.query, Body: route.body, Messages: route.socket, Reply: route.reply };
  const lines = Object.entries(parts).flatMap(([name, schema]) =>
    schema ? `- ${name}: ${code(shapes.of(schema, name === "Reply" ? "output" : "input"))}` : [],
  );
  const heading = `**${code(key)}** · ${traits.filter(Boolean).join(" · ")}`;
  return [heading, comment, lines.join("\n")].filter(Boolean).join("\n\n");
}

export async function apiPage(): Promise<string> {
  const contracts = await loadSources("shared", "contract.ts");
  const names = new Map<unknown, string>();
  for (const { feature, exports } of [...contracts, { feature: "link", exports: link }]) {
    for (const [name, value] of Object.entries(exports)) {
      const taken = [...names.values()].includes(name);
      if (value instanceof z.ZodType && !names.has(value))
        names.set(value, taken ? `${feature}.${name}` : name);
    }
  }
  const shapes = new Shapes(names);
  const sections = contracts.flatMap(({ feature, text }) => {
    const routes = Object.entries<Route>(ROUTES).filter(([key]) => text.includes(`"${key}":`));
    const described = routes.map(([key, route]) =>
      describeRoute(key, route, commentOn(text, `"${key}":`), shapes),
    );
    return routes.length ? [`## ${feature[0]?.toUpperCase()}${feature.slice(1)}`, ...described] : [];
  });
  shapes.of(link.ServerMessage, "output");
  const types = [...shapes.mentioned].sort().map(([name, shape]) => {
    const comment = contracts.map(({ text }) => commentOn(text, `export const ${name} `)).find(Boolean);
    return `- **${name}**: ${code(shape)}${comment ? ` ${comment}` : ""}`;
  });
  const errors = Object.entries(ERRORS).map(([name, { status, message }]) => [
    code(name),
    String(status),
    message,
  ]);
  const closing = [
    "## Types",
    types.join("\n"),
    "## Errors",
    table(["Code", "Status", "Message"], errors.sort()),
  ];
  return `${[INTRODUCTION, ...sections, ...closing].join("\n\n")}\n`;
}
