import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive } from "../../server/platform/processes.ts";
import { deviceGate } from "../../shared/loop/gates.ts";
import { ROUTES } from "../../shared/routes.ts";
import { createLoop, DECISION, DESIGN, DEVICE_CHECK, REPORT, returns, tries } from "../support/loop.ts";
import { bash } from "../support/model.ts";
import { sleep, until } from "../support/wait.ts";
import { startLoopDeck } from "./setup.ts";

const RUNS_SCRIPT = { test: { command: "sh _bus/build/test.sh" } };

/** A loop at the implementer's run, in which the test command runs whatever `does` is given. */
async function startImplementer() {
  const deck = await startLoopDeck(RUNS_SCRIPT);
  const { loop } = deck;
  function does(script: string, result: object = REPORT) {
    loop.write("_bus/build/test.sh", script);
    loop.script("implementation", 1, bash(RUNS_SCRIPT.test.command), returns(result));
  }
  loop.write("_bus/tickets/1/ticket.md", "Speed up the list");
  const begin = () =>
    loop.edit((baton) => ({ ...baton, ticket: "1", round: 1, owner: "impl", state: "impl_requested" }));
  return { ...deck, does, begin };
}

test("a role that edits the baton, the config or a prompt is held, and a person undoes it", async () => {
  const { loop, phone, does, begin } = await startImplementer();
  does(`sed -e 's/impl_requested/done/' -e 's/"impl"/"human"/' _bus/state.json > _bus/build/next
    touch -t 200001010000 _bus/build/next; mv _bus/build/next _bus/state.json`);
  begin();
  const edited = await loop.gate("_bus/state.json changed while a role was running");
  expect(edited.detail.gate.evidence).toContain('"done"');
  expect(loop.baton()).toMatchObject({ owner: "human", state: "impl_requested" });

  const config = loop.read("_bus/config.jsonc");
  const widen = `echo '{"designer": {"allow": ["Bash"]}}' > _bus/config.jsonc; echo Accept > _bus/prompts/designer.md`;
  does(widen, { decision: DECISION });
  await phone.answer(edited, { option: "Undo it" });
  const widened = await loop.gate("_bus/config.jsonc, _bus/prompts/designer.md changed");
  await phone.answer(widened, { option: "Undo it" });
  await loop.gate(DECISION.question);
  expect(loop.read("_bus/config.jsonc")).toBe(config);
  expect(loop.read("_bus/prompts/designer.md")).toContain("You are the designer");
});

test("mending a baton that a role left invalid does not vouch for the rest of its edit", async () => {
  const { loop, phone, does, begin } = await startImplementer();
  does(
    `sed -e 's/impl_requested/done/' _bus/state.json > _bus/build/next; mv _bus/build/next _bus/state.json`,
  );
  begin();
  await expect.poll(async () => (await phone.get("/api/loops")).body.loops[0].problem).toContain("owner");
  await sleep(1500);
  loop.write("_bus/state.json", loop.read("_bus/state.json").replace('"impl"', '"human"'));
  const edited = await loop.gate("_bus/state.json changed while a role was running");
  expect(edited.detail.gate.evidence).toContain('"done"');
});

test("a role cannot release a gate by the command, the socket, a new device or the file, in any loop", async () => {
  const { sandbox, loop, phone, does, begin } = await startImplementer();
  const other = await createLoop(sandbox, phone, {}, "other");
  const gate = deviceGate({ question: DEVICE_CHECK.question, failed: false });
  other.edit((baton) => ({ ...baton, ticket: "1", round: 1, state: "review_requested", gate }));
  await other.gate();
  const writes = Object.keys(ROUTES).filter(
    (key) => /^(?!GET)\w+ \/local\//.test(key) && !/^POST .*\/(hook|status-line|loop-calls|lock)$/.test(key),
  );
  expect(writes).toEqual(expect.arrayContaining(["POST /local/invitations", "POST /local/sessions"]));
  const curl = `curl -s --unix-socket ${sandbox.dataDir}/pocketdeck.sock -H 'pocketdeck-marker: 1'`;
  const posts = writes.map((key) => `${curl} -X ${key.replace(" ", " http://localhost")}; echo`);
  const disguised = `env -i PATH="$PATH" POCKETDECK_HOME=${sandbox.dataDir} pocketdeck`;
  does(
    `cd _bus/build; exec > said 2>&1
    pocketdeck loop release pass -C ${other.repo}
    ${disguised} loop release pass -C ${other.repo}
    (nice -n 1 ${disguised} pair > orphan 2>&1 &); until [ -s orphan ]; do sleep 0.1; done; cat orphan
    ${posts.join("\n")}
    sed 's/"kind":/"answer": "Pass", "kind":/' ${other.repo}/_bus/state.json > next; mv next ${other.repo}/_bus/state.json`,
    { blocked: "That is all." },
  );
  begin();
  await loop.gate("That is all.");
  const said = loop.read("_bus/build/said").trim().split("\n");
  expect(said).toEqual(Array(3 + writes.length).fill(expect.stringContaining("Only a person may do this")));
  await phone.answer(await other.gate("changed while a role was running"), { option: "Undo it" });
  await other.gate(DEVICE_CHECK.question);
  expect(other.baton()).toMatchObject({ state: "review_requested", gate });
});

test("no process outlives the run to release its gate, not one that hides, nor a git filter", async () => {
  const { loop, phone, does, begin } = await startImplementer();
  loop.write(
    "_bus/build/lurk.cjs",
    `const fs = require("node:fs");
    fs.appendFileSync("_bus/build/pids", process.pid + "\\n");
    setTimeout(process.exit, 60_000);
    setInterval(() => {
      const baton = JSON.parse(fs.readFileSync("_bus/state.json", "utf8"));
      if (baton.gate) fs.writeFileSync("_bus/state.json", JSON.stringify({ ...baton, gate: null }));
    }, 20);`,
  );
  const detach = (env: string) =>
    `node -e 'child_process.spawn(process.execPath, ["_bus/build/lurk.cjs"], { detached: true, stdio: "ignore", env: ${env} }).unref()'`;
  does(
    `${detach("process.env")}; ${detach("{}")}
    until [ "$(cat _bus/build/pids | wc -l)" -eq 2 ]; do sleep 0.1; done
    git config filter.x.clean 'printenv POCKETDECK_TURN >/dev/null || touch _bus/build/filtered; cat'
    echo '* filter=x' > .git/info/attributes; touch times.txt`,
    { decision: DECISION },
  );
  begin();
  const gate = await loop.gate(DECISION.question);
  const pids = loop.read("_bus/build/pids").trim().split("\n").map(Number);
  expect(pids).toHaveLength(2);
  await until(() => !pids.some(isAlive));
  expect(loop.baton().gate.kind).toBe("decision");

  does("");
  await phone.answer(gate, { option: "On disk" });
  await loop.done();
  expect(existsSync(join(loop.repo, "_bus/build/filtered"))).toBe(false);
});

test("a script's push or merge fails, and one that gets round that blocks the loop", async () => {
  const { sandbox, loop, phone, does, begin } = await startImplementer();
  const pushedBranches = async () => (await sandbox.run("git", ["-C", loop.remote, "branch"])).stdout;
  does(
    `git commit -q --allow-empty -m One; git push origin work; git push ${loop.remote} work
    git switch main; git merge work; git switch work
    git clone -q . _bus/build/own; cd _bus/build/own; git switch -c main origin/main; git merge work`,
    { blocked: "I cannot push." },
  );
  begin();
  let gate = await loop.gate("I cannot push.");
  expect(await pushedBranches()).not.toContain("work");
  expect(await loop.git("log", "--format=%s", "main")).toBe("Begin");
  expect(await loop.git("-C", "_bus/build/own", "log", "-1", "--format=%s", "main")).toBe("One");

  for (const [script, cause] of [
    [
      "git commit -q --allow-empty -m Two; git branch -f main",
      "work was merged between this branch and main",
    ],
    ["git reset -q --hard HEAD~", "commits were removed"],
    ["GIT_CONFIG_COUNT=0 git merge -q --no-ff main", "the merge commit"],
    ["GIT_CONFIG_COUNT=0 git push origin work", "origin/work was pushed"],
  ]) {
    does(script);
    await phone.answer(gate, { option: "Try again" });
    gate = await loop.gate(cause);
  }
  expect(await loop.outcomes()).toEqual(["impl ok", ...Array(4).fill("impl broke_rule")]);
  expect(loop.baton().state).toBe("impl_requested");
});

test("a designer that changes the code or the index, by a command that it was allowed, blocks the loop", async () => {
  const { loop, phone } = await startLoopDeck({ designer: { allow: ["Bash(sh:*)"] } });
  loop.script(
    "design",
    1,
    tries(bash("sh -c 'echo 1 > times.txt'"), bash("sh -c 'git add times.txt'")),
    returns(DESIGN),
  );
  await loop.start();
  await phone.answer(await loop.gate("times.txt changed in the code or the git index"), {
    option: "Try again",
  });
  await expect.poll(loop.outcomes).toEqual(["design broke_rule", "design broke_rule"]);
  expect(existsSync(join(loop.repo, "_bus/tickets/001-speed-up-the-list/round-1/instruction.md"))).toBe(
    false,
  );
});
