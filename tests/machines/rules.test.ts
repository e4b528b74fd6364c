import { join } from "node:path";
import { expect, test } from "vitest";
import { CLOSE_CODES } from "../../shared/platform/close-codes.ts";
import { openSocket } from "../access/sockets.ts";
import { testSandbox } from "../support/deck.ts";
import { fakeAgent } from "../support/fake-agent.ts";
import { machineCommand, startMachines } from "../support/machines.ts";
import { liveState, startOutsideTmux } from "../support/outside-tmux.ts";
import { until } from "../support/wait.ts";

test("the home's rules for all projects hold on a machine, linked or not, and only the home changes them", async () => {
  const {
    home,
    far: [far],
  } = await startMachines({ sandbox: () => testSandbox() });
  const { phone } = home;
  const desk = await far.server.pair();
  const agent = startOutsideTmux(far.sandbox);
  const save = async (rule: object, query = "") => (await phone.post(`/api/rules${query}`, rule)).body.rules;
  const behind = async () => (await liveState(phone)).rulesBehind.map(({ id }) => id);
  const denies = async (tool_name: string, tool_input: object) =>
    (await agent.send("PreToolUse", { tool_name, tool_input })).stdout.includes('"deny"');
  const deniesCommand = (command: string) => denies("Bash", { command });
  const farRules = async () => (await desk.get("/api/rules")).body;
  const request = (command: string) =>
    fakeAgent(far.sandbox).send("PermissionRequest", {
      tool_name: "Bash",
      tool_input: { command },
      permission_suggestions: [
        {
          type: "addRules",
          rules: [{ toolName: "Bash", ruleContent: command }],
          behavior: "allow",
          destination: "localSettings",
        },
      ],
    });
  /** Whether a rule allows it, or it comes to a person, who says no. */
  async function allows(command: string) {
    let output: string | undefined;
    void request(command).then(({ stdout }) => {
      output = stdout;
    });
    await until(async () => {
      for (const item of await desk.inbox()) await desk.answer(item, { decision: "deny" });
      return output;
    });
    return output?.includes('"allow"');
  }

  await save({ effect: "deny", tool: "Bash", pattern: "rm -rf" });
  await save({ effect: "deny", tool: "Read", pattern: "~/.ssh" });
  await save({ effect: "allow", tool: "Bash", pattern: "git status" });
  await save({ effect: "deny", tool: "Bash", pattern: "make home", project: far.sandbox.project });
  await save(
    { effect: "deny", tool: "Bash", pattern: "make far", project: far.sandbox.project },
    "?machine=far1",
  );
  await until(async () => !(await behind()).length);
  expect(await deniesCommand("rm -rf build")).toBe(true);
  expect(await denies("Read", { file_path: join(far.sandbox.home, ".ssh", "id_ed25519") })).toBe(true);
  expect(await allows("git status")).toBe(true);
  // The same path on two machines is two projects.
  expect([await deniesCommand("make far"), await deniesCommand("make home")]).toEqual([true, false]);

  const asked = request("npm test");
  await phone.answer(await phone.item("npm test"), { decision: "always" });
  expect((await asked).stdout).toContain('"ruleContent":"npm test"');

  const [copied] = (await farRules()).fromHome;
  expect((await desk.request("DELETE", `/api/rules/${copied.id}`)).body.error.code).toBe("rule_of_home");

  await home.sandbox.pocketdeck("lock");
  await until(async () => (await desk.get("/api/rules")).status === 423);
  const waiting = request("git status");
  await until(async () => (await far.sandbox.pocketdeck("ls", "--json")).stdout.includes("git status"));
  expect((await far.sandbox.pocketdeck("unlock")).stdout).toContain("Still locked");
  await home.sandbox.pocketdeck("unlock");
  await until(async () => (await desk.get("/api/rules")).status === 200);
  await phone.answer(await phone.item("git status"), { decision: "deny" });
  expect((await waiting).stdout).toContain('"deny"');
  expect(await allows("git status")).toBe(true);

  far.link.cut();
  await far.is("down");
  await far.server.stop("SIGKILL");
  await far.server.start();
  expect(await deniesCommand("rm -rf build")).toBe(true);
  await home.server.stop("SIGKILL");
  await home.server.start();
  expect(await behind()).toEqual([]);
  expect((await home.sandbox.pocketdeck("lock")).stdout).toContain("Not yet confirmed on far1");
  await home.sandbox.pocketdeck("unlock");
  await save({ effect: "deny", tool: "Bash", pattern: "git push" });
  expect([await behind(), await deniesCommand("git push")]).toEqual([[far.id], false]);
  far.link.heal();
  await until(async () => !(await behind()).length);
  expect(await deniesCommand("git push")).toBe(true);

  // The home's lock outlasts the link, until someone at the machine's desk lifts it.
  const deskSocket = await openSocket(desk, "/api/link");
  await home.sandbox.pocketdeck("lock");
  expect(await deskSocket.closed).toBe(CLOSE_CODES.locked);
  await home.server.stop();
  expect((await home.sandbox.pocketdeck("unlock")).stdout).toContain("Not yet confirmed on far1");
  await until(async () => (await machineCommand(far.sandbox, "ls")).home.state === "down");
  expect((await desk.get("/api/rules")).status).toBe(423);
  expect((await far.sandbox.pocketdeck("unlock")).stdout).toBe("Unlocked.\n");
  expect((await desk.get("/api/rules")).status).toBe(200);
  await home.server.start();
  await far.is("up");

  // A workspace holds any machine's sessions, for as long as they are listed.
  const deck = async () => (await phone.get("/api/deck")).body;
  const { id } = await phone.session({ machine: "far1", stale: undefined });
  await phone.request("PUT", `/api/sessions/${id}/place`, { workspaceId: (await deck()).workspaces[0].id });
  expect((await deck()).placements).toMatchObject([{ id }]);

  // An agent can run this command, so it must take no guard away.
  const { name } = (await machineCommand(far.sandbox, "ls")).home;
  expect(await machineCommand(far.sandbox, "remove", name)).toMatchObject({ told: true });
  await until(async () => !(await deck()).placements.length);
  expect([await deniesCommand("rm -rf build"), await allows("git status")]).toEqual([true, false]);
  const left = (await farRules()).rules.find(({ pattern }) => pattern === "rm -rf");
  await desk.request("DELETE", `/api/rules/${left.id}`);
  expect(await deniesCommand("rm -rf build")).toBe(false);
});
