import type { Device } from "../../../shared/access/devices/contract.ts";
import type { Way } from "./dev-server.ts";
import type { DevServer } from "./ports.ts";

export interface Target {
  sessionId: string;
  port: number;
}

/** The previews' part in other machines. `server/machines` supplies it. */
export interface PreviewsElsewhere {
  ports(sessionId: string, device: Device): Promise<Pick<DevServer, "port" | "command">[]>;
  /** Throws unless the session offers that port. */
  wayTo(target: Target, device: Device): Promise<Way>;
  /** Tells the session's machine, for its audit log. */
  ended(sessionId: string, device: Device): void;
  onSessionEnd(listener: (sessionId: string) => void): void;
  /** Lets this machine's home connect to the dev servers that `find` gives. */
  serve(
    isLive: (sessionId: string) => boolean,
    find: (target: Target) => Promise<DevServer | undefined>,
  ): void;
}
