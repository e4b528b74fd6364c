const FORMAT = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });

/** Such as "Tue 14:30". */
export function formatMoment(time: number): string {
  return FORMAT.format(time);
}
