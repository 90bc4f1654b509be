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
  const { text } = schedule;
  if (text === undefined) return required(schedule);
  // Whether a zone may stand here depends on the cluster's version.
  if (/^(@every |(CRON_)?TZ=)/.test(text)) return [];
  if (text.startsWith("@")) return oneOf(schedule, shorthands);
  const parts = text.trim().split(/\s+/);
  if (parts.length !== fields.length)
    return syntax(schedule, () => false, 'have five fields, such as "0 * * * *"');
  return fields.flatMap((field, index) => {
    const ranges = parts[index]?.split(",").filter(Boolean) ?? [];
    const wrong = ranges.find((range) => !isRange(range, field));
    const { name, least, most } = field;
    return wrong
      ? invalid(schedule.path, `must have ${name} from ${least} to ${most}, not ${shown(wrong)}`)
      : [];
  });
}

/** Such as `5`, `mon-fri` or `0-30/5`. */
function isRange(text: string, { least, most, words = [] }: Field): boolean {
  const [span = "", step = "1", ...more] = text.split("/");
  if (more.length > 0 || !(numberOf(step) > 0)) return false;
  if (/^[*?](-|$)/.test(span)) return true;
  const [from = NaN, to = from, ...others] = span
    .toLowerCase()
    .split("-")
    .map((end) => (words.includes(end) ? least + words.indexOf(end) : numberOf(end)));
  return others.length === 0 && least <= from && from <= to && to <= most;
}

function numberOf(text: string): number {
  return /^\+?\d+$/.test(text) ? Number(text) : NaN;
}

export function checkTimeZone(zone: Place): Refusal[] {
  const rule = 'be the name of a time zone, such as "Europe/Paris" or "UTC"';
  return zone.value === "" ? [invalid(zone.path, `must ${rule}, not ""`)] : syntax(zone, isTimeZone, rule);
}

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}
