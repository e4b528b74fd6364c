import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import which from "which";
import type { Sandbox } from "../support/sandbox.ts";

export const ORIGIN = "https://github.com/acme/app.git";

export const checkRun = (
  name: string,
  status: string,
  conclusion: string | null,
  startedAt: string | null = "2026-01-01T00:00:00Z",
) => ({
  __typename: "CheckRun",
  name,
  status,
  conclusion,
  startedAt,
  detailsUrl: `https://github.com/acme/app/actions/runs/1/job/${name}`,
  checkSuite: { workflowRun: { workflow: { name: "CI" } } },
});

export const statusContext = (context: string, state: string, targetUrl = "https://ci.example/1") => ({
  __typename: "StatusContext",
  context,
  state,
  targetUrl,
  createdAt: "2026-01-01T00:00:00Z",
});

const REPOSITORY = {
  id: "R_1",
  name: "app",
  owner: { login: "acme" },
  viewerPermission: "ADMIN",
  defaultBranchRef: { name: "main" },
};

/** GitHub's GraphQL API on a socket in the sandbox, for the real gh to talk to. */
export async function startGitHub(sandbox: Sandbox, { loggedIn = true } = {}) {
  const pulls: Record<string, unknown>[] = [];
  const github = { pulls, checks: [] as object[], down: false, open, logIn };

  function open(fields: object) {
    const number = 41 + pulls.length;
    const url = `https://github.com/acme/app/pull/${number}`;
    const usual = { id: `PR_${number}`, number, url, title: "A change", state: "OPEN", baseRefName: "main" };
    pulls.push({ ...usual, headRepositoryOwner: { login: "acme" }, ...fields });
    return { id: usual.id, url };
  }

  function answer({ query, variables }) {
    if (query.includes("createPullRequest")) {
      return {
        createPullRequest: { pullRequest: open({ ...variables.input, isDraft: variables.input.draft }) },
      };
    }
    if (query.includes("pullRequests(")) {
      const commit = { statusCheckRollup: { contexts: { nodes: github.checks, pageInfo: {} } } };
      const nodes = pulls
        .filter(
          ({ headRefName, state }) =>
            headRefName === variables.headRefName && (variables.states?.includes(state) ?? true),
        )
        .map((pull) => ({ ...pull, statusCheckRollup: { nodes: [{ commit }] } }));
      return { repository: { pullRequests: { nodes }, defaultBranchRef: REPOSITORY.defaultBranchRef } };
    }
    if (query.includes("repo_000")) return { viewer: { login: "acme" }, repo_000: REPOSITORY };
    return query.includes("repository(") ? { repository: REPOSITORY } : { viewer: { login: "acme" } };
  }

  const server = createServer(async (request, response) => {
    const data = request.url === "/graphql" ? answer((await json(request)) as never) : {};
    const headers = { "content-type": "application/json", "x-oauth-scopes": "repo, read:org" };
    response.writeHead(github.down ? 502 : 200, headers).end(JSON.stringify({ data }));
  });
  const socket = join(sandbox.root, "github.sock");
  await once(server.listen(socket), "listening");
  sandbox.onDispose(() => server.close());

  const settings = join(sandbox.home, ".config", "gh");
  sandbox.write(join(settings, "config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  function logIn() {
    sandbox.write(join(settings, "hosts.yml"), "github.com:\n  user: acme\n  oauth_token: dummy\n");
  }
  if (loggedIn) logIn();
  // Should gh ever go round the socket, it meets a proxy that leads nowhere.
  const shut = `HTTPS_PROXY=${sandbox.model.url} DO_NOT_TRACK=1`;
  sandbox.write(join(sandbox.bin, "gh"), `#!/bin/sh\n${shut} exec "${which.sync("gh")}" "$@"\n`, 0o755);
  return github;
}
