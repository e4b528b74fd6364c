import { createSignal } from "solid-js";

const [visible, setVisible] = createSignal(!document.hidden);
document.addEventListener("visibilitychange", () => setVisible(!document.hidden));

export const pageVisible = visible;
