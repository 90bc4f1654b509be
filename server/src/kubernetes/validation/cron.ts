/** When a CronJob runs. Its dialect is narrower than the usual ones: Sunday is not 7, and there is no `L` or `#`. */
import { oneOf, type Place, required, syntax } from "./checks";
import { invalid, type Refusal } from "./refusal";
import { shown } from "./structure";

interface Field {
  readonly name: string;
  readonly least: number;
  readonly most: number;
  /** The names of its values, from the least. */
  readonly words?: readonly string[];
}

const fields: readonly Field[] = [
  { name: "minutes", least: 0, most: 59 },
  { name: "hours", least: 0, most: 23 },
  { name: "days of the month", least: 1, most: 31 },
  { name: "months", least: 1, most: 12, words: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { name: "days of the week", least: 0, most: 6, words: "sun mon tue wed thu fri sat".split(" ") },
];

const shorthands = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];

export function checkSchedule(schedule: Place): Refusal[] {
  const { text, path } = schedule;
  if (text === undefined) return required(schedule);
  // Whether a zone may stand here depends on the cluster's version.
  if (/^(@every |(CRON_)?TZ=)/.test(text)) return [];
  if (text.startsWith("@")) return oneOf(schedule, shorthands);
  const parts = text.trim().split(/\s+/);
  if (parts.length !== fields.length)
    return [invalid(path, `must have five fields, such as "0 * * * *", not ${shown(text)}`)];
  return fields.flatMap((field, index) =>
    (parts[index]?.split(",").filter(Boolean) ?? []).flatMap((range) => {
      const rule = ruleBrokenBy(range, field);
      return rule ? invalid(path, `must have ${rule}, not ${shown(range)}`) : [];
    }),
  );
}

/** A range is such as `5`, `mon-fri` or `0-30/5`. */
function ruleBrokenBy(range: string, { name, least, most, words = [] }: Field): string | undefined {
  const [span = "", step = "1", ...more] = range.split("/");
  if (more.length > 0 || !(numberOf(step) > 0)) return "a step of at least 1";
  if (/^[*?](-|$)/.test(span)) return undefined;
  const ends = span
    .toLowerCase()
    .split("-")
    .map((end) => (words.includes(end) ? least + words.indexOf(end) : numberOf(end)));
  if (ends.length > 2 || !ends.every((end) => least <= end && end <= most))
    return `${name} from ${least} to ${most}${words.length > 0 ? `, or ${words[0]} to ${words.at(-1)}` : ""}`;
  const [from = least, to = from] = ends;
  return from > to ? "ranges that run forwards" : undefined;
}

function numberOf(text: string): number {
  return /^\+?\d+$/.test(text) ? Number(text) : NaN;
}

export function checkTimeZone(zone: Place): Refusal[] {
  const rule = 'be the name of a time zone, such as "Europe/Paris" or "UTC"';
  return zone.value === "" ? [invalid(zone.path, `must ${rule}, not ""`)] : syntax(zone, isTimeZone, rule);
}

/** Node's list is not quite a server's: it ignores case, and has abbreviations such as `PST`. */
function isTimeZone(timeZone: string): boolean {
  if (/^(Factory$|posix|right\/)/.test(timeZone)) return true;
  if (/^[a-z]/.test(timeZone)) return false;
  if (/^[A-Z]{3}$/.test(timeZone)) return /UTC|UCT|GMT|[CEMW]ET|[EHM]ST|PRC|RO[CK]/.test(timeZone);
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}
