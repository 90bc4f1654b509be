/** Holds log lines until they are asked for. When it is full, writers wait, and so their connections do. */
import { stripVTControlCharacters } from "node:util";
import type { LogLine } from "../../protocol";

const capacity = 256 * 1024;

/** What a line costs besides its text. */
const overhead = 100;

export class LogBuffer {
  private lines: LogLine[] = [];
  private size = 0;
  private isClosed = false;
  private waiting: (() => void)[] = [];

  /** Takes the line at once, and resolves when there is room for another. */
  async write(line: LogLine): Promise<void> {
    if (this.isClosed) return;
    this.lines.push({ ...line, source: line.source && harmless(line.source), text: harmless(line.text) });
    this.size += line.text.length + overhead;
    if (this.lines.length === 1) this.wake();
    while (this.size >= capacity && !this.isClosed) await this.change();
  }

  /** For those who cannot wait. A reader that has stalled misses it. */
  note(text: string, source?: string): void {
    if (this.size < 2 * capacity) void this.write({ source, text, isNote: true });
  }

  async read(): Promise<LogLine[]> {
    while (this.lines.length === 0 && !this.isClosed) await this.change();
    const { lines } = this;
    this.lines = [];
    this.size = 0;
    this.wake();
    return lines;
  }

  close(): void {
    this.isClosed = true;
    this.lines = [];
    this.wake();
  }

  private change(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}

/** Escape sequences go. Whatever else could move the cursor or turn the text around becomes visible. */
function harmless(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\t]|[\u2028-\u202e\u2066-\u2069]/gu, "\uFFFD");
}
