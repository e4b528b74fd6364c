// The home knows another machine's session, item or loop as `MACHINE~ID`. It puts that prefix on whatever a
// machine sends, so no machine can name a thing of the home's or of a third one's.

const PREFIX = /^([0-9a-f]{12})~/;

/** The home's id for what a machine itself calls `id`. */
export const farId = (machineId: string, id: string): string => `${machineId}~${id}`;

/** The id of the machine that owns it. Null for the home. */
export const machineOf = (id: string | null | undefined): string | null => PREFIX.exec(id ?? "")?.[1] ?? null;

/** The id by which its owner knows it. */
export const ownId = (id: string): string => id.replace(PREFIX, "");
