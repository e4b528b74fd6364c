import { type JSX, splitProps } from "solid-js";

export interface ButtonProps extends JSX.ButtonHTMLAttributes<HTMLButtonElement> {
  /** `icon` is square, and needs an `aria-label`. */
  variant?: "primary" | "danger" | "quiet" | "icon";
  /** Not to be pressed just now. Unlike `disabled`, it keeps the keyboard's focus. */
  held?: boolean;
  onClick?: (event: MouseEvent) => void;
}

export function Button(props: ButtonProps): JSX.Element {
  const [own, rest] = splitProps(props, ["variant", "held", "onClick"]);
  return (
    <button
      type="button"
      class="button"
      data-variant={own.variant}
      aria-disabled={own.held}
      onClick={(event) => (own.held ? event.preventDefault() : own.onClick?.(event))}
      {...rest}
    />
  );
}
