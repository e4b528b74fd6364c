export const TUNNEL_TIMING = {
  /** How often a tunnel's state is checked while it comes up. */
  startingPollMs: 250,
  /** How often once it is up, only to notice a lost connection. */
  runningPollMs: 2000,
  /** A connection takes a few seconds. Past this, the program is started again. */
  connectWithinMs: 60_000,
  /** Long, because cloudflared reconnects by itself and a restart costs a quick tunnel its address. */
  reconnectWithinMs: 10 * 60_000,
  /** A new name takes about 15 s to resolve. Past this, the address is announced with a warning. */
  answerWithinMs: 60_000,
  /** Where the name's own servers cannot be asked, it counts as published after this long. */
  assumePublishedMs: 20_000,
  /** The first wait before a tunnel is restarted. It doubles with each failure. */
  firstRetryMs: 1000,
  /** The longest such wait. A tunnel that stays up this long resets the wait. */
  longestRetryMs: 60_000,
};

export type TunnelTiming = typeof TUNNEL_TIMING;

/** For one request or DNS query. Past it, that try has failed. */
export const PROBE_TIMEOUT_MS = 4000;

/** For one call to Cloudflare's API through cloudflared, while a tunnel is set up. */
export const ACCOUNT_TIMEOUT_MS = 60_000;

/** Asking Tailscale starts two processes, so an address that it gave is taken on trust for this long. */
export const TAILSCALE_RECHECK_MS = 60_000;

/** A token is under 300 bytes, and the command around it under 100. Past it, the input is refused. */
export const MAX_TOKEN_BYTES = 8 * 1024;

/** How long a set-up waits for the tailnet's admin to turn Funnel on. */
export const FUNNEL_CONSENT_MS = 10 * 60_000;
