function share<File extends { path: string }>(files: File[], room: number, depth: number): File[] {
  if (files.length <= room) return files;
  const byName = new Map<string | undefined, File[]>();
  for (const file of files) {
    const name = file.path.split("/")[depth];
    const group = byName.get(name);
    if (group) group.push(file);
    else byName.set(name, [file]);
  }
  if (byName.has(undefined)) return files.slice(0, room);
  // The smallest come first, so that the room which they do not need goes to the larger ones.
  const groups = [...byName.values()].sort((a, b) => a.length - b.length);
  let left = room;
  return groups.flatMap((group, at) => {
    const taken = left ? share(group, Math.ceil(left / (groups.length - at)), depth + 1) : [];
    left -= taken.length;
    return taken;
  });
}

/**
 * At most `max` of the files, in their order. Each folder gets an equal share, so that a generated
 * or vendored one cannot crowd out the few files that a person wants to read.
 */
export function fairShare<File extends { path: string }>(files: File[], max: number): File[] {
  const kept = new Set(share(files, max, 0));
  return files.filter((file) => kept.has(file));
}
