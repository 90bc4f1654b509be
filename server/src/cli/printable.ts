/** A file's or a cluster's text must not be able to steer the terminal. */
export function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, " ");
}
