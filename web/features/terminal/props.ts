export interface TerminalProps {
  sessionId: string;
  /** While false, it stays connected and has no say in the window's size. */
  visible?: boolean;
  /** It takes the keyboard when this becomes true, and at no other time. */
  focused?: boolean;
}
