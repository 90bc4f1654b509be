/** The forms that several features demand of a text. */

/** As Go's `time.ParseDuration` takes it: `90s`, `1h30m`. */
export function isGoDuration(text: string): boolean {
  return /^[-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/.test(text);
}

/** At most 63 lower-case letters and digits, with hyphens between them. */
export function isDnsLabel(text: string): boolean {
  return /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(text);
}
