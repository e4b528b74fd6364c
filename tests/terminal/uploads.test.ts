import { once } from "node:events";
import { existsSync, readFileSync, statSync, truncateSync, utimesSync } from "node:fs";
import { request } from "node:http";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import {
  MAX_SNIPPET_CHARACTERS,
  MAX_SNIPPETS,
  MAX_STORED_UPLOAD_BYTES,
  MAX_UPLOAD_BYTES,
  UPLOAD_KEPT_MS,
} from "../../shared/terminal/limits.ts";
import { startTerminals } from "./support.ts";

test("an upload is stored privately under a harmless name, within its limits", async () => {
  const { sandbox, server, device } = await startTerminals();
  const upload = (name: string, content = "content") =>
    device.post(`/api/uploads?name=${encodeURIComponent(name)}`, content);
  const stored = async (name: string, content?: string) => (await upload(name, content)).body.path as string;
  const names = {
    "../../config.json": ".._.._config.json",
    "a b;$(c)\n.PNG": "a_b_c_.PNG",
    ["화면.png".normalize("NFD")]: "화면.png",
    [`${"한".repeat(900)}.txt`]: `${"한".repeat(48)}.txt`,
    "": "file",
  };
  for (const [name, safe] of Object.entries(names)) {
    const path = await stored(name);
    expect([dirname(path), basename(path).slice(13)]).toEqual([join(sandbox.dataDir, "uploads"), safe]);
    expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777]).toEqual(["content", 0o600]);
  }
  expect(statSync(await stored("full", "x".repeat(MAX_UPLOAD_BYTES))).size).toBe(MAX_UPLOAD_BYTES);
  const tooLarge = request(`${server.url}/api/uploads?name=big`, {
    method: "POST",
    headers: { cookie: device.cookie, "content-length": MAX_UPLOAD_BYTES + 1 },
  });
  tooLarge.on("error", () => {}).flushHeaders();
  expect((await once(tooLarge, "response"))[0].statusCode).toBe(413);

  const [old, huge, kept] = [await stored("old"), await stored("huge"), await stored("kept")];
  const age = (path: string, ms: number) => utimesSync(path, new Date(), new Date(Date.now() - ms));
  age(old, UPLOAD_KEPT_MS + 1000);
  await stored("next");
  expect([old, huge].map(existsSync)).toEqual([false, true]);
  truncateSync(huge, MAX_STORED_UPLOAD_BYTES);
  age(huge, 60_000);
  await stored("next");
  expect([huge, kept].map(existsSync)).toEqual([false, true]);
});

test("snippets are kept in order, once each, up to their limits", async () => {
  const { device } = await startTerminals();
  const save = (text: string) => device.post("/api/snippets", { text });
  for (let count = 0; count < MAX_SNIPPETS; count++) await save(`snippet ${count}`);
  const { snippets } = (await save(" snippet 0\n")).body;
  expect(snippets.map(({ text }) => text)).toEqual(
    Array.from({ length: MAX_SNIPPETS }, (_, at) => `snippet ${at}`),
  );
  expect((await save("one more")).body.error.code).toBe("too_many_snippets");
  await device.request("DELETE", `/api/snippets/${snippets[0].id}`);
  expect((await save("x".repeat(MAX_SNIPPET_CHARACTERS + 1))).status).toBe(400);
  expect((await save("x".repeat(MAX_SNIPPET_CHARACTERS))).status).toBe(200);
});
