import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import { Router } from "@solidjs/router";
import { render } from "solid-js/web";
import { ROUTES } from "./app/routes.ts";
import { App } from "./app/shell/app.tsx";
import { watchForCode } from "./features/access/devices/link-code.ts";
import { hasUnstoredDraft, sweepDrafts } from "./ui/draft.ts";

watchForCode();
sweepDrafts();
addEventListener("beforeunload", (event) => hasUnstoredDraft() && event.preventDefault());
render(() => <Router root={App}>{ROUTES}</Router>, document.body);
// Without a worker, as in a private window, all but push and the offline shell still works.
navigator.serviceWorker?.register("/sw.js").catch(() => {});
