import type { ErrorTable } from "../platform/definitions.ts";

export const MACHINE_ERRORS = {
  no_such_machine: { status: 404, message: "There is no such machine. `pocketdeck machine ls` lists them." },
  machine_down: {
    status: 503,
    message: "That machine is asleep or cut off, so nothing was sent. It comes back by itself.",
  },
  machine_silent: {
    status: 504,
    message: "It does not answer: it is asleep, frozen or cut off. It comes back by itself.",
  },
  machine_hung_up: {
    status: 502,
    message: "The link was closed: its pocketdeck has stopped, or the network has. It comes back by itself.",
  },
  machine_misbehaved: {
    status: 502,
    message: "It sent what pocketdeck does not accept, so the link was cut. See its logs/server.log.",
  },
  machine_stopped: {
    status: 503,
    message: "pocketdeck is not running there. Run `pocketdeck service install` or `pocketdeck up` there.",
  },
  machine_not_installed: {
    status: 502,
    message:
      "pocketdeck or node is not on the PATH that ssh gets there. Install it there, or add its folder to the PATH in ~/.zshenv or at the top of ~/.bashrc.",
  },
  machine_version: {
    status: 409,
    message:
      "The two machines run different versions of pocketdeck. Install the same on both, and restart them.",
  },
  machine_is_self: { status: 409, message: "That is this machine itself. Name another." },
  machine_twice: {
    status: 409,
    message: "The two machines are linked already. `pocketdeck machine ls` shows the link.",
  },
  machine_ring: {
    status: 409,
    message: "A machine has one home, and a home has none, so that links form no ring or chain.",
  },
  machine_forgotten: {
    status: 409,
    message:
      "The other end no longer has this link. Run `pocketdeck machine remove` here, and make it again.",
  },
  machine_name_taken: {
    status: 409,
    message: "The home has a machine of that name. Choose another with --name, or remove that one.",
  },
  machine_wrong_key: {
    status: 403,
    message:
      "The ssh key is held to another command in authorized_keys there. Use another key, or change that line.",
  },
  too_many_machines: { status: 429, message: "The home has too many machines. Remove one." },
  ssh_missing: { status: 503, message: "ssh was not found. Install it with `apt install openssh-client`." },
  ssh_host_unknown: {
    status: 502,
    message: "ssh does not know its host key. Run `ssh HOST` once in a terminal, and check the fingerprint.",
  },
  ssh_host_changed: {
    status: 502,
    message:
      "Its host key has changed, so this may be another machine. If you know why, run `ssh HOST`, which says how to remove the old key.",
  },
  ssh_key_locked: {
    status: 502,
    message:
      "The ssh key needs a passphrase, which the server cannot ask for. Put the key in an agent with `ssh-add`, and name that agent's socket as IdentityAgent in ~/.ssh/config. On a Mac, use `ssh-add --apple-use-keychain` and `UseKeychain yes`.",
  },
  ssh_refused: {
    status: 502,
    message:
      "It took none of the ssh keys that the server has, and a password cannot be asked for. Run `ssh-copy-id HOST`. If the key is in an agent, name its socket as IdentityAgent in ~/.ssh/config.",
  },
  ssh_failed: {
    status: 502,
    message: "ssh cannot reach it. Check that it is awake, and that `ssh HOST` works.",
  },
} as const satisfies ErrorTable;
