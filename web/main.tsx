import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import { Router } from "@solidjs/router";
import { render } from "solid-js/web";
import { watchForCode } from "./devices/link-code.ts";
import { ROUTES } from "./routes.ts";
import { App } from "./shell/app.tsx";
import { sweepDrafts } from "./ui/draft.ts";

watchForCode();
sweepDrafts();
render(() => <Router root={App}>{ROUTES}</Router>, document.body);
// Without a worker, as in a private window, all but push and the offline shell still works.
navigator.serviceWorker?.register("/sw.js").catch(() => {});
