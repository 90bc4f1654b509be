import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { GitTerraformModules } from "../../../server/src/host/terraform-modules";

suite("fetching Terraform modules", () => {
  const { TMPDIR } = process.env;
  let home: string;
  let url: string;
  const fetch = (folder: string, address = url) =>
    new GitTerraformModules().fetch({ url: address, path: folder });

  suiteSetup(() => {
    home = mkdtempSync(path.join(tmpdir(), "modules-"));
    url = path.join(home, "repository");
    const files = {
      "main.tf": "root",
      "db/main.tf": "main",
      "db/variables.tf": "variables",
      "large/main.tf": "x".repeat(2 ** 20 + 1),
      "../outside/main.tf": "private",
    };
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(url, name)), { recursive: true });
      writeFileSync(path.join(url, name), text);
    }
    symlinkSync(path.join(home, "outside"), path.join(url, "link"));
    mkdirSync(path.join(url, "settings"));
    symlinkSync("../.git/config", path.join(url, "settings/main.tf"));
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
        cwd: url,
      });
    git("init", "--quiet", "--initial-branch=main");
    git("add", ".");
    git("commit", "--quiet", "--no-gpg-sign", "--message=Add modules");
    mkdirSync((process.env.TMPDIR = path.join(home, "clones")));
  });

  teardown(() => {
    const clones = readdirSync(path.join(home, "clones")).filter((name) => name.startsWith("vela-ls"));
    assert.deepEqual(clones, []);
  });

  suiteTeardown(() => {
    if (TMPDIR === undefined) delete process.env.TMPDIR;
    else process.env.TMPDIR = TMPDIR;
    rmSync(home, { recursive: true });
  });

  async function withServer(listener: RequestListener, body: (host: string) => Promise<void>) {
    const server = createServer(listener).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      await body(`127.0.0.1:${(server.address() as AddressInfo).port}`);
    } finally {
      server.closeAllConnections();
      server.close();
    }
  }

  test("a clone from a git hook leaves the user's index and work tree alone", async () => {
    const work = mkdtempSync(path.join(home, "work-"));
    Object.assign(process.env, { GIT_INDEX_FILE: path.join(work, "index"), GIT_WORK_TREE: work });
    try {
      assert.equal(await fetch(""), "root");
    } finally {
      delete process.env.GIT_INDEX_FILE;
      delete process.env.GIT_WORK_TREE;
    }
    assert.deepEqual(readdirSync(work), []);
  });

  test("reads variables.tf, and remembers it", async () => {
    const modules = new GitTerraformModules();
    assert.equal(modules.cached({ url, path: "db" }), undefined);
    assert.equal(await modules.fetch({ url, path: "db" }), "variables");
    assert.equal(modules.cached({ url, path: "db" }), "variables");
    assert.equal(modules.cached({ url, path: "" }), undefined);
  });

  test("falls back to main.tf", async () => assert.equal(await fetch(""), "root"));

  const refused = {
    missing: /neither variables.tf nor main.tf/,
    "../../outside": /outside the repository/,
    link: /outside the repository/,
    settings: /not a file of the repository/,
    large: /larger than/,
  };
  for (const [folder, message] of Object.entries(refused)) {
    test(`refuses the path ${folder}`, () => assert.rejects(fetch(folder), message));
  }

  for (const address of ["--version", "ext::true", "helper://repository", "a\nb", ""]) {
    test(`refuses the address ${JSON.stringify(address)}`, () =>
      assert.rejects(fetch("", address), /must be a Git repository/));
  }

  test("keeps credentials out of its errors", () =>
    withServer(
      (_, response) => response.writeHead(404).end(),
      (host) =>
        assert.rejects(fetch("", `http://me:secret@${host}/a.git?token=secret`), ({ message }: Error) => {
          assert.match(message, /^Could not clone http:\/\/127/);
          assert.doesNotMatch(message, /secret/);
          return true;
        }),
    ));

  test("gives up on a server that never answers", () =>
    withServer(
      () => {},
      (host) =>
        assert.rejects(
          new GitTerraformModules(200).fetch({ url: `http://${host}/a.git`, path: "" }),
          /took more/,
        ),
    ));
});
