import { join } from "node:path";
import { sparePort } from "../../support/port.ts";
import { ROOT, type Sandbox } from "../../support/sandbox.ts";
import type { Client } from "../../support/server.ts";
import { until } from "../../support/wait.ts";

export const ECHO_SERVER = join(import.meta.dirname, "echo-server.mjs");
export const VITE = join(ROOT, "node_modules", "vite", "bin", "vite.js");

export const previewsPath = (sessionId: string) => `/api/sessions/${sessionId}/previews`;

/** A session that runs one dev server, once its port is offered. */
export async function startDevServer(
  phone: Client,
  cwd: string,
  command = (port: string) => ["node", ECHO_SERVER, "127.0.0.1", port],
) {
  const port = await sparePort();
  const { id } = (await phone.post("/api/sessions", { cwd, command: command(String(port)) })).body.session;
  const path = previewsPath(id);
  const isOffered = async () => {
    if ((await phone.get(path)).body.ports.some((offer) => offer.port === port)) return true;
    throw new Error(`${port} is not offered. Sessions: ${JSON.stringify(await phone.sessions())}`);
  };
  await until(isOffered, { everyMs: 200 });
  return { id: id as string, port, path };
}

/** A Vite app whose heading is replaced in place, with `modules` more files to load. */
export function writeViteApp(sandbox: Sandbox, modules = 0) {
  const write = (name: string, content: string) => sandbox.write(join(sandbox.project, name), content);
  const setHeading = (heading: string) =>
    write(
      "heading.js",
      `document.querySelector("h1").textContent = "${heading}";\nimport.meta.hot.accept();\n`,
    );
  const parts = Array.from({ length: modules }, (_, at) => `part-${at}.js`);
  for (const name of parts) write(name, `export const words = "${"pear ".repeat(400)}";\n`);
  write("main.js", ["heading.js", ...parts].map((name) => `import "./${name}";\n`).join(""));
  write(
    "index.html",
    `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Shop</title>
<main style="font-family: sans-serif; padding: 16px"><h1></h1><label>Basket <input></label></main>
<script type="module" src="/main.js"></script>`,
  );
  setHeading("Apples");
  return { setHeading };
}
