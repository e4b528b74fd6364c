import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { startDeck } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";

// A limit on file size also sends a signal, which a full disk does not.
const FAIL_WRITES_QUIETLY = "--import=data:text/javascript,process.on('SIGXFSZ',()=>{})";

// Only Linux can change a running process's limit on file size, which is what stands in for the disk.
test.runIf(process.platform === "linux")(
  "a full disk refuses writes, leaves prompts to the terminal, and harms nothing",
  async () => {
    const { sandbox, server, phone } = await startDeck({ env: { NODE_OPTIONS: FAIL_WRITES_QUIETLY } });
    const limitFiles = async (bytes: string) =>
      expect(await sandbox.run("prlimit", [`--pid=${server.pid()}`, `--fsize=${bytes}:`])).toMatchObject({
        code: 0,
      });
    const rename = (name: string) => phone.request("PATCH", `/api/devices/${phone.id}`, { name });
    const agent = fakeAgent(sandbox);
    const asked = agent.ask("make");
    const item = await phone.item();

    await limitFiles("1");
    const full = { status: 507, body: { error: { code: "disk_full" } } };
    expect(await rename("Unsaved")).toMatchObject(full);
    expect(await phone.answer(item, { decision: "allow" })).toMatchObject(full);
    expect(await agent.ask("make more")).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(await phone.inbox()).toMatchObject([{ id: item.id }]);
    expect((await sandbox.pocketdeck("lock")).code).toBe(0);
    expect((await phone.get("/api/me")).status).toBe(423);
    await sandbox.pocketdeck("unlock");

    await limitFiles("unlimited");
    expect((await phone.answer(item, { decision: "deny" })).status).toBe(200);
    expect((await asked).stdout).toContain('"deny"');
    await rename("Saved");

    const last = agent.ask("make again");
    const { sessionId } = await phone.item("make again");
    await limitFiles("1");
    await agent.send("SessionEnd", { reason: "other" });
    await phone.session({ id: sessionId as string, state: "ended" });
    expect((await last).stdout).toBe("");
    await limitFiles("unlimited");
    await expect.poll(phone.inbox).toEqual([]);

    await limitFiles("1");
    await rename("Unsaved");
    await server.stop("SIGKILL");
    await server.start();
    expect((await phone.get("/api/me")).body.device.name).toBe("Saved");
    const sqlite = new Sqlite(join(sandbox.dataDir, "pocketdeck.db"), { readonly: true });
    expect(sqlite.pragma("integrity_check", { simple: true })).toBe("ok");
    sqlite.close();
  },
);
