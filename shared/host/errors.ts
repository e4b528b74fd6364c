import type { ErrorTable } from "../platform/definitions.ts";

export const HOST_ERRORS = {
  native_module: { status: 500, message: "A native module does not load. Install pocketdeck again." },
  tunnel_not_set_up: { status: 409, message: "There is no named tunnel yet. Run `pocketdeck tunnel setup`." },
  tunnel_failed: { status: 502, message: "The tunnel could not be set up. Run `pocketdeck doctor`." },
  bad_tunnel_token: {
    status: 400,
    message: 'That is not a tunnel token. Copy it whole from the Cloudflare dashboard: it starts with "eyJ".',
  },
  no_service_manager: {
    status: 503,
    message: "Neither launchd nor systemd was found. Have your own supervisor run `pocketdeck up`.",
  },
  service_failed: { status: 502, message: "The service did not start. See `pocketdeck service logs`." },
  needs_terminal: { status: 400, message: "This command asks questions. Run it in a terminal." },
  server_silent: {
    status: 503,
    message: "pocketdeck is running, and does not answer. If Ctrl-Z suspended it, type `fg` in its terminal.",
  },
} as const satisfies ErrorTable;
