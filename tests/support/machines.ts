import type { Machine } from "../../shared/machines/contract.ts";
import { startLinkProxy } from "./link-proxy.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";
import { startServer } from "./server.ts";
import { giveSsh, makeKey, type Sshd, startSshd } from "./sshd.ts";
import { until } from "./wait.ts";

type Direction = "add" | "join";

/** Runs `pocketdeck machine …` with `--json`. A failure comes back as `{ error }`. */
export async function machineCommand(sandbox: Sandbox, ...args: string[]) {
  return JSON.parse((await sandbox.pocketdeck("machine", ...args, "--json")).stdout);
}

/** A running server with hooks, the real ssh, and on demand an sshd. */
export async function startMachine(sandbox: Sandbox, args?: string[]) {
  const ssh = giveSsh(sandbox);
  const [hooks, server, key] = await Promise.all([
    sandbox.pocketdeck("hooks", "install"),
    startServer(sandbox, args),
    makeKey(sandbox, "user-key"),
  ]);
  if (hooks.code) throw new Error(hooks.stderr);
  let sshd: Promise<Sshd> | undefined;
  return { sandbox, model: sandbox.model, server, ssh, key, sshd: () => (sshd ??= startSshd(sandbox)) };
}

export type TestMachine = Awaited<ReturnType<typeof startMachine>>;

/** Makes `ssh ALIAS` on `from` reach `to`, through a proxy. `keyOptions` goes before the key in authorized_keys. */
export async function letReach(
  from: TestMachine,
  to: TestMachine,
  alias: string,
  { delayMs = 0, keyOptions = "" } = {},
) {
  const sshd = await to.sshd();
  const proxy = await startLinkProxy(() => sshd.port, { roundTripMs: delayMs });
  from.sandbox.onDispose(proxy.stop);
  sshd.authorize(`${keyOptions} ${from.key.publicKey}`.trim());
  from.ssh.addHost(alias, {
    port: Number(new URL(proxy.url).port),
    key: from.key.path,
    hostKey: sshd.hostKey,
  });
  return proxy;
}

/** Links `far` to `home` under `name`. A machine that joins has a key that is held to its forced command. */
export async function linkMachine(
  home: TestMachine,
  far: TestMachine,
  name: string,
  direction: Direction = "add",
  delayMs = 0,
) {
  const keyOptions = `restrict,command="pocketdeck machine accept-machine ${name}"`;
  const proxy = await (direction === "add"
    ? letReach(home, far, name, { delayMs })
    : letReach(far, home, "home", { delayMs, keyOptions }));
  const made = await (direction === "add"
    ? machineCommand(home.sandbox, "add", name)
    : machineCommand(far.sandbox, "join", "home"));
  if (made.error) throw new Error(made.error.message);
  return {
    proxy,
    /** Closes the connection, and refuses more. Both ends know at once. */
    cut: () => proxy.set("down"),
    /** Holds every byte back, as a sleep does. */
    freeze: () => proxy.set("held"),
    /** Calls reach the machine, and nothing comes back. */
    holdReplies: () => proxy.set("held", direction === "add" ? "down" : "up"),
    heal: () => proxy.set("up"),
  };
}

export interface MachinesOptions {
  /** How many besides the home. They are called far1, far2 and so on. */
  count?: number;
  /** The round trip of each link. */
  delayMs?: number;
  /** For all, or for each. */
  direction?: Direction | Direction[];
  /** For the home's `pocketdeck up`. */
  args?: string[];
  /** Makes each sandbox, the home's at 0. In a test pass `() => testSandbox()`; otherwise call `dispose`. */
  sandbox?: (index: number) => Promise<Sandbox>;
}

/** A home with one `full` phone, and machines that are linked to it over real ssh and are up. */
export async function startMachines(options: MachinesOptions = {}) {
  const { count = 1, delayMs = 0, direction = "add", args } = options;
  const start = async (index: number) =>
    startMachine(await (options.sandbox?.(index) ?? createSandbox()), index ? undefined : args);
  const [home, ...others] = await Promise.all(Array.from({ length: count + 1 }, (_, index) => start(index)));
  const phone = await home.server.pair();
  const far = [];
  for (const [at, machine] of others.entries()) {
    const name = `far${at + 1}`;
    const link = await linkMachine(
      home,
      machine,
      name,
      Array.isArray(direction) ? direction[at] : direction,
      delayMs,
    );
    /** Waits until the home shows it in this state. */
    const is = (state: Machine["state"]): Promise<Machine> =>
      until(async () =>
        (await phone.get("/api/machines")).body.machines.find(
          (one) => one.name === name && one.state === state,
        ),
      );
    far.push({ ...machine, name, link, is, id: (await is("up")).id });
  }
  return {
    home: { ...home, phone },
    far,
    async dispose() {
      for (const { sandbox } of [home, ...others]) await sandbox.dispose();
    },
  };
}
