/** One run of the program that carries a tunnel. */
export interface Launch {
  file: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** The public address while the program is connected, and otherwise undefined. */
  address(signal: AbortSignal): Promise<string | undefined>;
}

/** What differs between kinds of tunnel. Supervision and the wait for the address are shared. */
export interface Connector {
  program: string;
  /** How to get the program. */
  installHint: string;
  /** Whether its name is in the public DNS, where a new one takes a while to appear. */
  inPublicDns: boolean;
  /** Undefined while the program is not installed. */
  prepare(): Promise<Launch | undefined>;
}
