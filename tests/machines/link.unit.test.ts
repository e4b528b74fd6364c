import { once } from "node:events";
import { connect, performServerHandshake } from "node:http2";
import { PassThrough, Transform } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Connection } from "../../server/machines/link/connection.ts";
import { sshFault } from "../../server/machines/link/faults.ts";
import { framesOf, unframe } from "../../server/machines/link/frames.ts";
import { freeName, nameFromHost } from "../../server/machines/link/names.ts";
import { readLine, Wire } from "../../server/machines/link/wire.ts";
import { AppError } from "../../shared/errors.ts";
import { MachineName, SshHost } from "../../shared/machines/contract.ts";
import {
  MAX_LOGIN_TEXT_BYTES,
  PING_EVERY_MS,
  SILENT_MS,
  STREAM_WINDOW_BYTES,
} from "../../shared/machines/limits.ts";
import { until } from "../support/wait.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("a host", () => {
  test.each([
    ["desktop", "desktop"],
    [" me@Build-Box.tail1234.ts.net ", "build-box"],
    ["ssh://me@box.local:2222", "box"],
    ["me@192.168.1.20", undefined],
    ["fe80::1%en0", undefined],
    ["ssh://[::1]:22", undefined],
    ["localhost", undefined],
    ["책상", undefined],
  ])("%s is taken, and gives the name %s", (typed, name) => {
    expect(nameFromHost(SshHost.parse(typed))).toBe(name);
  });

  test.each([
    "-oProxyCommand=id",
    " -v",
    "me@-v",
    "ssh://-v",
    "a b",
    "a;id",
    "$(id)",
    "a\nb",
    "",
    "x".repeat(321),
  ])("%j is refused", (typed) => expect(SshHost.safeParse(typed).success).toBe(false));

  test("a name that is taken gets a number, and stays a name", () => {
    expect(freeName("box", (name) => ["box", "box-2"].includes(name))).toBe("box-3");
    const long = "x".repeat(32);
    expect(MachineName.safeParse(freeName(long, (name) => name === long)).success).toBe(true);
  });
});

describe("what ssh prints", () => {
  const frames = (said: string) => [...framesOf(Buffer.from(said))];

  test("is read without a login script's text, wherever that falls and however the bytes are cut up", async () => {
    const noise = Buffer.from("Welcome 안녕\r\nno end");
    const printed = Buffer.concat([noise, ...frames("{}\nre"), noise, ...frames("st"), noise]);
    for (let cut = 1; cut < printed.length; cut++) {
      const stream = unframe();
      const line = readLine(stream, 100);
      stream.write(printed.subarray(0, cut));
      stream.end(printed.subarray(cut));
      expect([await line, await text(stream)]).toEqual(["{}", "rest"]);
    }
  });

  test("may hold frames within frames, and be long", async () => {
    const sent = Buffer.concat(frames("x".repeat(100_000)));
    expect((await buffer(unframe().end(Buffer.concat([...framesOf(sent)])))).equals(sent)).toBe(true);
  });

  test("is given up at each limit, and at the end", async () => {
    await expect(text(unframe().end(Buffer.alloc(2 * MAX_LOGIN_TEXT_BYTES)))).rejects.toThrow("too much");
    expect(await readLine(new PassThrough().end("a long line\n"), 5)).toBeUndefined();
    expect(await readLine(new PassThrough().end("{"), 100)).toBeUndefined();
  });
});

describe("why ssh ended", () => {
  test("a key that a jump host took is not called locked", () => {
    const jump = 'debug1: Server accepts key: k\nAuthenticated to jump using "publickey".\n';
    expect(sshFault("box", 255, `${jump}me@box: Permission denied (publickey).`).code).toBe("ssh_refused");
  });

  test("a pocketdeck from before there were machines is a version that differs", () => {
    expect(sshFault("box", 1, "pocketdeck: unknown command 'machine'. See --help.").code).toBe(
      "machine_version",
    );
  });

  test("what the far side prints is quoted short, and cannot drive a terminal", () => {
    const { message } = sshFault("box", 1, `\x1b[2J${"x".repeat(9000)}\ndebug1: Exit status 1\n`);
    expect(message).toContain("⟨U+001B⟩[2Jxxx");
    expect(message.length).toBeLessThan(400);
  });
});

describe("a connection", () => {
  function wires() {
    // As with a real pipe, no answer may arrive within the write that causes it: node:http2 asserts that.
    const pipe = () => new Transform({ transform: (chunk, _, done) => void setImmediate(done, null, chunk) });
    const [there, back] = [pipe(), pipe()];
    const ends = { atHome: new Wire(back, there), atMachine: new Wire(there, back), there, back };
    onTestFinished(() => void [ends.atHome.destroy(), ends.atMachine.destroy()]);
    return ends;
  }

  function open(wire: Wire, serve?) {
    const connection = new Connection(wire, serve);
    onTestFinished(() => connection.close(new AppError("machine_hung_up")));
    return Object.assign(connection, { why: once(connection, "closed").then(([why]) => why.code) });
  }

  async function pair(serve = (_stream, _headers) => {}) {
    const ends = wires();
    const [home, machine] = [open(ends.atHome), open(ends.atMachine, serve)];
    await once(home, "ready");
    const request = (path: string) =>
      home.client.request({ ":method": "POST", ":path": path }).on("error", () => {});
    return { ...ends, home, machine, request };
  }

  test("floods that nobody reads stop at their own windows, and hold up no other stream", async () => {
    const { request } = await pair((stream, headers) => {
      stream.respond();
      stream.end(headers[":path"] === "/flood" ? Buffer.alloc(2 ** 20) : "card");
    });
    const floods = Array.from({ length: 20 }, () => request("/flood"));
    await until(() => floods.every((flood) => flood.readableLength));
    expect(await text(request("/card").end())).toBe("card");
    for (const flood of floods) expect(flood.readableLength).toBeLessThanOrEqual(2 * STREAM_WINDOW_BYTES);
  });

  test("a stream that is cut short fails, after the link is known to be down", async () => {
    const { home, request, back } = await pair((stream) => {
      stream.respond();
      stream.write("half");
    });
    const seen: string[] = [];
    home.on("closed", () => seen.push("down"));
    const stream = request("/").on("error", () => seen.push("error"));
    await once(stream, "data");
    back.destroy();
    await until(() => stream.destroyed && seen.length > 1);
    expect(seen).toEqual(["down", "error"]);
  });

  test("silence is known at both ends within 10 s", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const { home, machine, there, back } = await pair();
    const closed = vi.fn();
    for (const end of [home, machine]) end.on("closed", closed);
    for (const pipe of [there, back]) pipe.cork();
    const start = performance.now();
    const now = vi.spyOn(performance, "now");
    const pass = (ms: number) => {
      now.mockReturnValue(start + ms);
      vi.advanceTimersByTime(500);
    };
    pass(PING_EVERY_MS);
    expect(closed).not.toHaveBeenCalled();
    pass(9500);
    expect([await home.why, await machine.why]).toEqual(["machine_silent", "machine_silent"]);
    expect(SILENT_MS).toBeGreaterThan(2 * PING_EVERY_MS);
  });

  /** A machine that says what `script` tells it to on the link's own stream. */
  function scripted(script: (say: (message: object | string) => void, stream) => void) {
    const { atHome, atMachine } = wires();
    performServerHandshake(atMachine)
      .on("error", () => {})
      .on("stream", (stream) => {
        stream.on("error", () => {}).respond();
        script(
          (message) => stream.write(typeof message === "string" ? message : `${JSON.stringify(message)}\n`),
          stream,
        );
      });
    return open(atHome);
  }

  test("the home follows a machine's clock, also when that is set", async () => {
    let aheadMs = 3_600_000;
    let tell: (message: object) => void;
    const home = scripted((say, stream) => {
      tell = say;
      stream.on("data", () => say({ type: "time", now: Date.now() + aheadMs }));
    });
    await once(home, "ready");
    expect(Math.round(home.clockAheadMs / 60_000)).toBe(60);
    aheadMs = -600_000;
    tell({ type: "clock-set" });
    await until(() => Math.round(home.clockAheadMs / 60_000) === -10);
  });

  test.each([
    ["a line with no end", "x".repeat(5000)],
    ["what is not JSON", "hello\n"],
    ["a question", { type: "time?", delayMs: 1 }],
    ["a flood", '{"type":"forgotten"}\n'.repeat(1000)],
  ])("the home cuts a machine that sends %s", async (_, message) => {
    expect(await scripted((say) => say(message)).why).toBe("machine_misbehaved");
  });

  test("a machine that speaks as a client gets no answer from the home", async () => {
    const { atHome, atMachine } = wires();
    const home = open(atHome);
    const client = connect("http://home", { createConnection: () => atMachine }).on("error", () => {});
    const answered = vi.fn();
    client
      .request({ ":path": "/api/sessions" })
      .on("response", answered)
      .on("error", () => {});
    await home.why;
    expect(answered).not.toHaveBeenCalled();
  });
});
