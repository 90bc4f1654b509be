/** Reads a container's log over any number of requests, and gives each line once. */

const longestLine = 16 * 1024;

/** How far back a log is read at first. */
const tailLines = "200";

export class LogCursor {
  /** Of the newest line, with nine decimals, so that it compares as text. */
  private time = "";
  /** How many lines had that time. */
  private count = 0;
  /** The kubelet's own complaints have no time. */
  private complaint?: string;

  get query(): Record<string, string> {
    // The API server drops fractions of a second, so the answer begins with lines that we have had.
    return {
      timestamps: "true",
      ...(this.time ? { sinceTime: `${this.time.slice(0, 19)}Z` } : { tailLines }),
    };
  }

  /** The lines of an answer to `query` that are new. */
  async *read(chunks: AsyncIterable<string>): AsyncIterable<string> {
    let repeats = this.count;
    let isCatchingUp = this.time !== "";
    for await (const line of linesOf(chunks)) {
      const [stamp, seconds, fraction = ""] =
        /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(?:Z|[+-]\d\d:\d\d) ?/.exec(line) ?? [];
      if (stamp === undefined) {
        if (line !== this.complaint) yield (this.complaint = line);
        continue;
      }
      const time = `${inUtc(stamp, seconds)}.${fraction.padEnd(9, "0")}`;
      if (isCatchingUp && (time < this.time || (time === this.time && repeats-- > 0))) continue;
      // From here on an earlier time is no repeat: stdout and stderr are stamped apart.
      isCatchingUp = false;
      if (time > this.time) [this.time, this.count] = [time, 0];
      if (time === this.time) this.count++;
      yield line.slice(stamp.length);
    }
  }
}

/** A kubelet stamps lines in its node's time zone. */
function inUtc(stamp: string, seconds = ""): string {
  return stamp.includes("Z") ? seconds : (new Date(stamp.trim()).toJSON()?.slice(0, 19) ?? seconds);
}

/** A line that a fault has cut short is not given, since the next request has it whole. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncIterable<string> {
  const finish = (line: string): string =>
    line.length > longestLine ? `${line.slice(0, longestLine)}… (cut short)` : line.replace(/\r$/, "");
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = (unfinished + chunk).split("\n");
    unfinished = (lines.pop() ?? "").slice(0, longestLine + 1);
    yield* lines.map(finish);
  }
  if (unfinished !== "") yield finish(unfinished);
}
