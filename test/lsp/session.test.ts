import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { FileChangeType } from "vscode-languageserver-protocol";
import { uriOf } from "../../server/src/host/disk";
import { folderWith } from "../support/cli";
import { fragments } from "../support/cue-tree";
import { type Server, startServer } from "../support/lsp";
import { allMethods, ask } from "../support/requests";
import { sessionFiles } from "../support/session-files";

const length = Number(process.env.VELA_RUNS ?? 120);
const seed = Number(process.env.VELA_SEED ?? 1);
/** A later step may happen to mend a stale result, so the comparison is not left to the end. */
const stepsPerRound = 40;
const localSteps = 12;

const names = Object.keys(sessionFiles);

/** Changes that leave a file sound, and alter what it means to others. */
const swaps = [
  ["replicas", "copies"],
  ["image", "picture"],
  ["| int", "| bool"],
  [": string", ": int"],
  ["2", '"two"'],
  ["front", "back"],
  ["size", "length"],
  ["note", "remark"],
  ["values", "entries"],
  ["Deployment", "StatefulSet"],
  ["port", "socket"],
].flatMap(([one, other]) => [
  [one, other],
  [other, one],
]);

/** An edit of one of these rechecks every file, as does opening, closing or saving any. */
const servesAll = /^(crds|packages)\/|metadata\.yaml$|^\.vela-ls/;

const editing = ["swap", "swap", "swap", "type", "cut", "restore", "ask", "wait", "wait"] as const;
const filing = ["open", "open", "open", "close", "save", "write", "delete", "deleteFolder"] as const;

const steps = fc.noBias(
  fc.record({
    action: fc.constantFrom(...editing, ...filing),
    name: fc.constantFrom(...names),
    pick: fc.nat(1e6),
    at: fc.nat(1e6),
    typed: fragments,
  }),
);
type Step = typeof steps extends fc.Arbitrary<infer Each> ? Each : never;

/** An editor, and the folder that it has open. */
class Session {
  readonly open = new Map<string, string>();
  /** What explore finds in these stays among their diagnostics until the next edit. */
  readonly explored = new Set<string>();
  private readonly requests: Promise<unknown>[] = [];
  private lastEdited?: string;

  constructor(
    readonly root: string,
    readonly server: Server,
  ) {}

  uriOf(name: string) {
    return uriOf(path.join(this.root, name));
  }

  async take(step: Step) {
    const { action } = step;
    if (action === "open") return this.edit(step.name, this.open.get(step.name) ?? sessionFiles[step.name]);
    if (action === "write") return this.write(step.name, swapped(sessionFiles[step.name], step));
    if (action === "delete") return this.remove(step.name);
    if (action === "deleteFolder") return step.pick % 4 === 0 && this.remove(step.name.split("/")[0]);
    if (action === "wait") return this.wait();
    if (this.open.size === 0) return;

    const [name, text] = [...this.open][step.pick % this.open.size];
    const at = step.at % (text.length + 1);
    if (action === "swap") return this.edit(name, swapped(text, step));
    if (action === "type") return this.edit(name, text.slice(0, at) + step.typed + text.slice(at));
    if (action === "cut") return this.edit(name, text.slice(0, at) + text.slice(at + (step.pick % 20)));
    if (action === "restore") return this.edit(name, sessionFiles[name]);
    if (action === "save") return this.write(name, text);
    if (action === "ask") return this.ask(name, text, at, step.pick);
    this.open.delete(name);
    await this.server.close(this.uriOf(name));
  }

  /** Changes a file that only its dependents are rechecked for, once all else has been checked. */
  async editLocally(step: Step) {
    const local = [...this.open].filter(([name]) => !servesAll.test(name));
    if (local.length === 0) return;
    const [name, text] = local[step.pick % local.length];
    await this.wait();
    await this.edit(name, step.action === "type" ? `\n${text}` : swapped(text, step));
  }

  async answers() {
    for (const answer of await Promise.all(this.requests.splice(0))) {
      if (answer instanceof Error) throw answer;
      assert.doesNotMatch(JSON.stringify(answer), /vela-ls failed here/);
    }
  }

  async edit(name: string, text: string) {
    this.open.set(name, text);
    this.lastEdited = name;
    await this.server.open(this.uriOf(name), text);
  }

  /** No answer is awaited, so later edits overtake the requests. */
  private ask(name: string, text: string, at: number, pick: number) {
    const uri = this.uriOf(name);
    const view = ["output", "schema", "status"][at % 3];
    const more = { view, targets: [{ uri }], against: { kind: "file", uri } };
    const long = ["kubevela/explore", "kubevela/impact", "kubevela/runTests"][pick % 12] ?? [];
    if (long === "kubevela/explore") this.explored.add(name);
    for (const method of allMethods.concat(long))
      this.requests.push(
        ask(this.server, method, { uri, text, offsets: [at] }, more).catch((error) => error),
      );
  }

  /** Only what has been checked can go stale. */
  private async wait() {
    if (this.lastEdited && this.open.has(this.lastEdited))
      await this.server.diagnostics(this.uriOf(this.lastEdited));
    await pause(50);
  }

  private write(name: string, text: string) {
    mkdirSync(path.dirname(path.join(this.root, name)), { recursive: true });
    writeFileSync(path.join(this.root, name), text);
    return this.report(name, FileChangeType.Changed);
  }

  private remove(name: string) {
    rmSync(path.join(this.root, name), { recursive: true, force: true });
    return this.report(name, FileChangeType.Deleted);
  }

  private report(name: string, type: FileChangeType) {
    const changes = [{ uri: this.uriOf(name), type }];
    return this.server.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  }
}

function swapped(text: string, { at, pick }: Step) {
  const fitting = swaps.filter(([from]) => text.includes(from));
  const [from, to] = fitting[at % fitting.length] ?? ["", ""];
  return pick % 3 === 0 ? text.replace(from, to) : text.replaceAll(from, to);
}

async function compareWithFreshStart(session: Session, when: string) {
  await session.answers();
  const fresh = await startServer({ root: session.root });
  try {
    const open = [...session.open].sort();
    for (const [name, text] of open) await fresh.open(session.uriOf(name), text);
    for (const [name] of open.filter(([name]) => !session.explored.has(name))) {
      const uri = session.uriOf(name);
      const expected = await fresh.diagnostics(uri);
      assert.deepEqual(
        expected.filter(({ code }) => code === "internal-error"),
        [],
      );
      // No message says that a server has finished.
      const settled = session.server.diagnostics(uri, (found) => isDeepStrictEqual(found, expected));
      await Promise.race([settled, pause(20_000, undefined, { ref: false })]);
      assert.deepEqual(await session.server.diagnostics(uri), expected, `${name} differs ${when}`);
    }
  } finally {
    await fresh.stop();
  }
}

suite("A long session", function () {
  this.timeout(120_000 + length * 1000);

  test("raises no exception, and has the diagnostics of a fresh start", async () => {
    const root = folderWith(sessionFiles);
    const session = new Session(root, await startServer({ root }));
    try {
      for (const name of names) await session.edit(name, sessionFiles[name]);
      for (const [index, step] of fc.sample(steps, { seed, numRuns: length }).entries()) {
        // A recheck of every file would hide a stale result, so none comes late in a round.
        const place = index % stepsPerRound;
        if (place === stepsPerRound - localSteps)
          await compareWithFreshStart(session, `before step ${index + 1} of seed ${seed}`);
        await (place < stepsPerRound - localSteps ? session.take(step) : session.editLocally(step));
        if ((index + 1) % stepsPerRound !== 0 && index + 1 < length) continue;
        await compareWithFreshStart(session, `after step ${index + 1} of seed ${seed}`);
        // Broken files tell little about each other.
        const startsOver = (index + 1) % (2 * stepsPerRound) === 0;
        for (const name of startsOver ? names : session.explored)
          await session.edit(name, sessionFiles[name]);
        session.explored.clear();
      }
      assert.deepEqual(session.server.loggedErrors, []);
    } finally {
      await session.server.stop();
    }
  });
});
