/** A path as someone in `cwd` wrote it, from the top of the tree. Undefined if it leads out of the tree. */
export function pathInTree(written: string, cwd: string, root: string): string | undefined {
  const parts: string[] = [];
  for (const part of (written.startsWith("/") ? written : `${cwd}/${written}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  const path = `/${parts.join("/")}`;
  return path.startsWith(`${root}/`) ? path.slice(root.length + 1) : undefined;
}

/** Messages often give only the end of a path. */
export function namesEndingIn(written: string, names: string[]): string[] {
  const end = `/${written.replace(/^\.\//, "")}`.normalize();
  return names.filter((name) => `/${name}`.normalize().endsWith(end));
}
