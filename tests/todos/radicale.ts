import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import ICAL from "ical.js";
import which from "which";
import { sparePort } from "../support/port.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { until } from "../support/wait.ts";

export const PASSWORD = "s3cret-비밀-pass";

export function vtodo(uid: string, summary: string, description: string, stamp = "20200101T000000Z") {
  const fields = [`UID:${uid}`, `DTSTAMP:${stamp}`, `SUMMARY:${summary}`, `DESCRIPTION:${description}`];
  const lines = ["VERSION:2.0", "PRODID:-//someone//EN", "BEGIN:VTODO", ...fields, "END:VTODO"];
  return ["BEGIN:VCALENDAR", ...lines, "END:VCALENDAR", ""].join("\r\n");
}

/** A real Radicale with one account, behind a relay that counts requests and can lose them. */
export async function startRadicale(sandbox: Sandbox) {
  const port = await sparePort();
  const storage = join(sandbox.root, "radicale");
  const users = sandbox.write(join(sandbox.root, "users"), `dev:${PASSWORD}\n`);
  const config = sandbox.write(
    join(sandbox.root, "radicale.conf"),
    `[server]\nhosts = 127.0.0.1:${port}\n[storage]\nfilesystem_folder = ${storage}\n` +
      `[auth]\ntype = htpasswd\nhtpasswd_filename = ${users}\nhtpasswd_encryption = plain\ndelay = 0\n`,
  );
  const child = spawn(which.sync("radicale"), ["--config", config], {
    env: sandbox.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const complaints = readText(child.stderr);
  const exited = once(child, "exit");
  sandbox.onDispose(() => child.kill("SIGKILL") && exited);
  const authorization = `Basic ${Buffer.from(`dev:${PASSWORD}`).toString("base64")}`;
  const direct = async (method: string, path: string, body?: string) => {
    const url = `http://127.0.0.1:${port}/dev/${path}`;
    const response = await fetch(url, { method, body, headers: { authorization } });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text;
  };
  await until(() => child.exitCode !== null || direct("PROPFIND", ""));
  if (child.exitCode !== null) throw new Error(`Radicale did not start:\n${await complaints}`);

  const link = {
    methods: [] as string[],
    lose: (): "request" | "reply" | undefined => undefined,
    /** A status and headers to answer with, in Radicale's place. */
    answer: (_method: string, _path: string): [number, Record<string, string>?] | undefined => undefined,
  };
  const relay = createServer((incoming, outgoing) => {
    const { method = "", url: path, headers } = incoming;
    link.methods.push(method);
    const answer = link.answer(method, path);
    if (answer) return void outgoing.writeHead(...answer).end();
    const lost = link.lose();
    if (lost === "request") return void outgoing.destroy();
    const onward = request({ host: "127.0.0.1", port, method, path, headers }, (reply) => {
      if (lost) reply.resume().on("end", () => outgoing.destroy());
      else reply.pipe(outgoing.writeHead(reply.statusCode as number, reply.headers));
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  const relayPort = await sparePort();
  const comeBack = () => once(relay.listen(relayPort, "127.0.0.1"), "listening");
  await comeBack();
  const goDown = () => {
    relay.close();
    relay.closeAllConnections();
  };
  sandbox.onDispose(goDown);

  const home = join(storage, "collection-root", "dev");
  /** As Radicale has them on disk. */
  const lists = () =>
    readdirSync(home)
      .filter((folder) => existsSync(join(home, folder, ".Radicale.props")))
      .map((folder) => {
        const props = JSON.parse(readFileSync(join(home, folder, ".Radicale.props"), "utf8"));
        return { folder, path: join(home, folder), name: props["D:displayname"], props };
      });
  function items(list = "Claude Code") {
    const { folder, path } = lists().find(({ name }) => name === list) ?? {};
    const files = path ? readdirSync(path).filter((file) => file.endsWith(".ics")) : [];
    const read = (file: string) => {
      const data = readFileSync(join(path as string, file), "utf8");
      const todo = ICAL.Component.fromString(data).getFirstSubcomponent("vtodo");
      const [title, note, status, priority] = ["summary", "description", "status", "priority"].map((name) =>
        String(todo?.getFirstPropertyValue(name) ?? ""),
      );
      return { path: `${folder}/${file}`, data, title, note, status, priority };
    };
    return files.map(read).sort((a, b) => a.note.localeCompare(b.note));
  }

  return {
    account: { url: `http://127.0.0.1:${relayPort}`, username: "dev", password: PASSWORD },
    directUrl: `http://127.0.0.1:${port}`,
    link,
    direct,
    lists,
    items,
    titles: (list?: string) => items(list).map(({ title }) => title),
    goDown,
    comeBack,
    makeList: (folder: string, name: string, kind = "VTODO") =>
      direct(
        "MKCALENDAR",
        `${folder}/`,
        `<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop>
          <displayname>${name}</displayname>
          <c:supported-calendar-component-set><c:comp name="${kind}"/></c:supported-calendar-component-set>
        </prop></set></c:mkcalendar>`,
      ),
  };
}
