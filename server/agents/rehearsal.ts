import { bash, type Model, type Reply } from "./scripted-model.ts";

export type ScratchFolders = Record<"home" | "project", string>;

/** An agent that the self-test can try. */
export interface Rehearsable {
  name: string;
  label: string;
  /** What starts it: a name or a path. */
  program: string;
  rehearse(folders: ScratchFolders): Promise<Rehearsal>;
}

/** An agent made ready for the self-test: a scratch account, and a scripted model in place of the real one. */
export interface Rehearsal {
  /** What points the agent at that account and that model. */
  env: Record<string, string>;
  /** Whether it reaches the server through hooks, which must first be installed. */
  needsHooks?: boolean;
  /** Arguments with which it asks before each command. */
  askingArguments: string[];
  /** The option of its first dialog in a new folder that lets it go on, if it has such a dialog. */
  trustOption?: string;
  /** For an agent that draws its prompt before it can take one: whether this screen is past that. */
  hasStarted?(screen: string): boolean;
  /** Whether a request is up on this screen. */
  showsRequest(screen: string): boolean;
  /** The key that allows a request at the desk, and how long its dialog ignores keys. */
  deskAllow: { key: string; afterMs: number };
  /** A prompt on which the model runs a shell command, and then ends its turn. */
  promptToRun(command: string): string;
  /** A prompt to which the model replies with `text`. */
  promptToSay(text: string): string;
  /** What the model has been told since its last reply, such as a call's result. */
  lastTold(): string;
  /** Ends all of it that would outlive its terminal. */
  stop(): unknown;
}

export function scriptedPrompts(model: Model): Pick<Rehearsal, "promptToRun" | "promptToSay" | "lastTold"> {
  let prompts = 0;
  function promptFor(reply: Reply): string {
    const cue = `Go on with part ${++prompts} of the self-test`;
    model.script(cue, reply);
    return cue;
  }
  return {
    promptToRun: (command) => promptFor(bash(command)),
    promptToSay: (text) => promptFor({ text }),
    lastTold() {
      const messages = model.requests.findLast(({ tools }) => tools?.length)?.messages ?? [];
      return JSON.stringify(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));
    },
  };
}
