import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { pairByLink, sees, startBrowser } from "../../support/browser.ts";
import { testSandbox } from "../../support/deck.ts";
import { clientFor, startServer } from "../../support/server.ts";

/** A dev server on another port of the same host, which notes the cookies that it is sent. */
async function startDevServer() {
  const cookies: string[] = [];
  const server = createServer((request, response) => {
    if (request.headers.cookie) cookies.push(request.headers.cookie);
    response.end("Hello");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, cookies };
}

test("no other port gets a cookie, and a second pocketdeck does not unpair the first", async () => {
  const [real, demo] = await Promise.all([1, 2].map(async () => startServer(await testSandbox())));
  const [dev, browser] = await Promise.all([startDevServer(), startBrowser()]);
  const page = await browser.paired(real, "full", "desktop");
  await pairByLink(page, (await demo.invite()).url, "At the demo");
  for (const path of ["/", "/api/me"]) await page.goto(dev.url + path);
  expect(dev.cookies).toEqual([]);

  await page.goto(`${real.url}/settings`);
  await sees(page, "Paired devices");
  await page.getByRole("listitem").getByText("full desktop").waitFor();
});

test("a browser with a cookie for the whole host stays paired, and that cookie stops working", async () => {
  const server = await startServer(await testSandbox());
  const [dev, browser] = await Promise.all([startDevServer(), startBrowser()]);
  const { cookie } = await server.pair("full", "Paired earlier");
  const page = await browser.open("desktop");
  const [name, value] = cookie.split("=");
  await page.context().addCookies([{ name, value, url: server.url, httpOnly: true }]);
  await page.goto(dev.url);
  expect(dev.cookies.splice(0)).toContain(cookie);

  await page.goto(`${server.url}/settings`);
  await page.getByRole("listitem").getByText("Paired earlier").waitFor();
  dev.cookies.length = 0;
  await page.goto(dev.url);
  expect(dev.cookies).toEqual([]);

  // Another pocketdeck's cookie for the whole host does not get in the way.
  await page.context().addCookies([{ name, value: "another", url: server.url }]);
  await page.goto(`${server.url}/settings`);
  await expect.poll(async () => (await clientFor(server.url, cookie).get("/api/me")).status).toBe(401);
  await page.reload();
  await page.getByRole("listitem").getByText("Paired earlier").waitFor();
});
