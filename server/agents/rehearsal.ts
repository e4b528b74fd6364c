/** An agent made ready for the self-test: a scratch account, and a scripted model in place of the real one. */
export interface Rehearsal {
  /** What points the agent at that account and that model. */
  env: Record<string, string>;
  /** Arguments with which it asks before each command. */
  askingArguments: string[];
  /** The option of its first dialog in a new folder that lets it go on, if it has such a dialog. */
  trustOption?: string;
  /** Whether a request is up on this screen. */
  showsRequest(screen: string): boolean;
  /** The key that allows a request at the desk, and how long its dialog ignores keys. */
  deskAllow: { key: string; afterMs: number };
  /** A prompt on which the model runs a shell command, and then ends its turn. */
  promptToRun(command: string): string;
  /** A prompt to which the model replies with `text`. */
  promptToSay(text: string): string;
  /** The results of its tool calls that the model has been shown, oldest first. */
  toolResults(): string[];
  stop(): void;
}
