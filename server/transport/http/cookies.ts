/**
 * Every value that a request has for one cookie. A page on another port of the same host, such as
 * a preview, can set a cookie of that name for a longer path, which the browser then sends first.
 */
export function cookieValues(header: string | undefined, name: string): string[] {
  const pairs = (header ?? "").split(";").map((pair) => pair.trim());
  return pairs.filter((pair) => pair.startsWith(`${name}=`)).map((pair) => pair.slice(name.length + 1));
}
