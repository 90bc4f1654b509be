import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs, { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { mock } from "node:test";
import { uriOf } from "../../../server/src/host/disk";
import { rewriteFile } from "../../../server/src/host/rewrite";
import { writeWhole } from "../../../server/src/host/write";
import { folderWith } from "../../support/cli";

suite("Writing a file", () => {
  let folder: string;
  let file: string;
  setup(() => {
    folder = folderWith({ "a.cue": "old" });
    file = path.join(folder, "a.cue");
  });
  teardown(() => mock.restoreAll());

  function assertUntouched() {
    assert.equal(readFileSync(file, "utf8"), "old");
    assert.deepEqual(readdirSync(folder), ["a.cue"]);
  }

  test("a write that the system cuts short loses nothing", async () => {
    const { write } = fs;
    mock.method(fs, "write", (descriptor: number, data: Buffer | string, ...rest: unknown[]) =>
      write(descriptor, Buffer.from(data).subarray(0, 2), rest.at(-1) as () => void),
    );
    await rewriteFile(uriOf(file), "old", "all that is new");
    assert.equal(readFileSync(file, "utf8"), "all that is new");
  });

  test("a full disk is told plainly, and leaves the file as it was", async () => {
    const full = Object.assign(new Error("ENOSPC"), { code: "ENOSPC" });
    mock.method(fs, "fsync", (_: number, done: (error: Error) => void) => done(full));
    await assert.rejects(rewriteFile(uriOf(file), "old", "new"), { message: "The disk is full." });
    assertUntouched();
  });

  test("a file that has changed since it was read is left alone", async () => {
    await assert.rejects(rewriteFile(uriOf(file), "older", "new"), /has changed since/);
    assertUntouched();
  });

  test("so is one that changes while the new text is being written", async () => {
    const { open } = fs;
    mock.method(fs, "open", (...args: Parameters<typeof open>) => {
      fs.writeFileSync(file, "theirs");
      open(...args);
    });
    await assert.rejects(rewriteFile(uriOf(file), "old", "new"), /has changed since/);
    assert.equal(readFileSync(file, "utf8"), "theirs");
  });

  test("a file that was deleted is not brought back", async () => {
    rmSync(file);
    await assert.rejects(rewriteFile(uriOf(file), "old", "new"), /no longer there/);
    assert.deepEqual(readdirSync(folder), []);
  });

  if (process.platform !== "win32")
    test("a pipe is written to, and stays a pipe", async () => {
      const pipe = path.join(folder, "pipe");
      execFileSync("mkfifo", [pipe]);
      const [received] = await Promise.all([readFile(pipe, "utf8"), writeWhole(pipe, "report")]);
      assert.equal(received, "report");
      assert.ok(statSync(pipe).isFIFO());
    });
});
