const TIME = { hour: "numeric", minute: "2-digit" } as const;
const THIS_WEEK = new Intl.DateTimeFormat(undefined, { weekday: "short", ...TIME });
const DATED = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", ...TIME });
const WEEKDAY_TELLS_MS = 6 * 86_400_000;

/** Such as "Tue 14:30", in this device's time zone. */
export function formatMoment(time: number): string {
  return (Math.abs(Date.now() - time) < WEEKDAY_TELLS_MS ? THIS_WEEK : DATED).format(time);
}

/** `gates.md` has the time of each answer in UTC. */
export function withLocalTimes(answers: string): string {
  return answers.replace(/^(\*\*.*, )(\d{4}-[\d-]+T[\d:.]+Z)$/gm, (line, start: string, time: string) =>
    Date.parse(time) ? start + formatMoment(Date.parse(time)) : line,
  );
}
