// `https://user:token@host:port/owner/name.git`, or ssh's short form `git@host:owner/name.git`.
const REMOTE =
  /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:@]+)(?::\d+)?\/|(?:[^/]*@)?([^/:@]+):\/?)([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/i;
// People with two accounts give ssh an alias such as `github.com-work`.
const GITHUB_HOST = /^(?:(?:www|ssh)\.)?github\.com(?:-[\w-]+)?$/i;

/** A repository's page, built from its owner and name alone so that no credential can get in. */
export function githubPage(remoteUrl: string): string | null {
  const [, urlHost, sshHost, owner, name] = REMOTE.exec(remoteUrl.trim()) ?? [];
  return GITHUB_HOST.test(urlHost ?? sshHost ?? "") ? `https://github.com/${owner}/${name}` : null;
}

export function commitLink(page: string, commit: string): string {
  return `${page}/commit/${commit}`;
}

export function fileLink(page: string, commit: string, path: string): string {
  return `${page}/blob/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
}

/** For output of git or gh, which can repeat a remote's address. */
export function withoutCredentials(text: string): string {
  return text.replace(/:\/\/[^/\s]*@/g, "://");
}
