import { expect, test } from "vitest";
import { MAX_TITLE_CHARACTERS } from "../../../shared/sessions/limits.ts";
import {
  MAX_GROUPS,
  MAX_NAME_CHARACTERS,
  MAX_TABS,
  MAX_WORKSPACES,
} from "../../../shared/sessions/workspaces/limits.ts";
import { EMPTY_LAYOUT } from "../../../web/app/deck/layout.ts";
import { startDeck } from "../../support/deck.ts";
import { startFleet } from "../../support/fleet.ts";

const refusal = ({ status, body }) => `${status} ${body.error?.code}`;

test("workspaces, groups, places and names outlive a restart, and deleting them ends no session", async () => {
  const { sandbox, server, phone } = await startDeck();
  const [agent] = await startFleet(sandbox, ["api"]);
  const { id } = await phone.session({ title: "api" });
  const deck = async () => (await phone.get("/api/deck")).body;
  const { workspace } = (await phone.post("/api/workspaces", { name: " 고객 ".normalize("NFD") })).body;
  const { group } = (await phone.post(`/api/workspaces/${workspace.id}/groups`, { name: "Backend" })).body;
  await phone.request("PUT", `/api/sessions/${id}/place`, { workspaceId: workspace.id, groupId: group.id });
  await phone.request("PATCH", `/api/groups/${group.id}`, { collapsed: true });
  await phone.request("PATCH", `/api/workspaces/${workspace.id}`, {
    layout: { ...EMPTY_LAYOUT, tabs: [id] },
  });
  await phone.request("PATCH", `/api/sessions/${id}`, { title: " Release\n\u202Eday " });

  await server.stop("SIGKILL");
  await server.start();
  expect(await deck()).toMatchObject({
    workspaces: [{ name: "Main" }, { name: "고객", layout: { tabs: [id] } }],
    groups: [{ name: "Backend", collapsed: true }],
    placements: [{ id, workspaceId: workspace.id, groupId: group.id }],
  });
  await agent.hook("UserPromptSubmit", { prompt: "Tag it" });
  await phone.session({ id, state: "working", title: "Release ⟨U+202E⟩day" });
  await phone.request("PATCH", `/api/sessions/${id}`, { title: "" });
  await phone.session({ id, title: "Tag it" });

  await phone.request("DELETE", `/api/groups/${group.id}`);
  expect((await deck()).placements).toEqual([{ id, workspaceId: workspace.id, groupId: null }]);
  await phone.request("DELETE", `/api/workspaces/${workspace.id}`);
  expect(await deck()).toMatchObject({ workspaces: [{ name: "Main" }], groups: [], placements: [] });
  await phone.session({ id, state: "working" });

  await phone.request("PUT", `/api/sessions/${id}/place`, { workspaceId: (await deck()).workspaces[0].id });
  await phone.request("DELETE", `/api/sessions/${id}`);
  expect((await deck()).placements).toHaveLength(1);
  await phone.request("DELETE", `/api/sessions/${id}`);
  expect((await deck()).placements).toEqual([]);
});

test("what is past a limit, ambiguous or beyond the role is refused, and says why", async () => {
  const { sandbox, server, phone } = await startDeck();
  await startFleet(sandbox, ["api"]);
  const session = `/api/sessions/${(await phone.session({ title: "api" })).id}`;
  const main = `/api/workspaces/${(await phone.get("/api/deck")).body.workspaces[0].id}`;
  const add = (name: string) => phone.post("/api/workspaces", { name });
  const addGroup = (name: string) => phone.post(`${main}/groups`, { name });
  const setLayout = (more: object) => phone.request("PATCH", main, { layout: { ...EMPTY_LAYOUT, ...more } });

  expect(refusal(await phone.request("DELETE", main))).toBe("409 last_workspace");
  expect(refusal(await add(" mAIN "))).toBe("409 name_taken");
  expect(refusal(await add("  "))).toBe("400 bad_request");
  expect(refusal(await add("x".repeat(MAX_NAME_CHARACTERS + 1)))).toBe("400 bad_request");
  expect(refusal(await setLayout({ focus: 1 }))).toBe("400 bad_request");
  expect(refusal(await setLayout({ tabs: Array(MAX_TABS + 1).fill("a") }))).toBe("400 bad_request");
  const title = "x".repeat(MAX_TITLE_CHARACTERS + 1);
  expect(refusal(await phone.request("PATCH", session, { title }))).toBe("400 bad_request");

  const other = (await add("x".repeat(MAX_NAME_CHARACTERS))).body.workspace;
  const place = { workspaceId: other.id, groupId: (await addGroup("first")).body.group.id };
  expect(refusal(await phone.request("PUT", `${session}/place`, place))).toBe("404 unknown_group");

  for (let count = 2; count < MAX_WORKSPACES; count++) expect((await add(`w${count}`)).status).toBe(200);
  expect(refusal(await add("one more"))).toBe("429 too_many_workspaces");
  for (let count = 1; count < MAX_GROUPS; count++) expect((await addGroup(`g${count}`)).status).toBe(200);
  expect(refusal(await addGroup("one more"))).toBe("429 too_many_groups");

  const approver = await server.pair("approve");
  expect(refusal(await approver.request("PATCH", main, { name: "Mine" }))).toBe("403 role_too_low");
});
