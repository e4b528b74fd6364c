import type { JSX, ParentProps } from "solid-js";
import { Button } from "../../ui/button.tsx";
import { runCommand } from "./commands.ts";
import { COMMANDS, type CommandId, hint } from "./keys.ts";

interface CommandButtonProps extends ParentProps {
  command: CommandId;
  pressed?: boolean;
}

/** An icon that does what a key does, and names that key. */
export function CommandButton(props: CommandButtonProps): JSX.Element {
  const label = (): string => COMMANDS[props.command].label;
  return (
    <Button
      variant="icon"
      aria-label={label()}
      aria-pressed={props.pressed}
      title={[label(), hint(props.command)].filter(Boolean).join("  ")}
      onClick={() => runCommand(props.command)}
    >
      {props.children}
    </Button>
  );
}
