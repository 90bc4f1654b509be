import assert from "node:assert/strict";
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderWith, velaLs } from "../support/cli";
import { edited, git, repositoryWith, user, web } from "../support/impact";
import { definition } from "../support/sources";

const applications = { "apps/a.yaml": user("a"), "apps/b.yaml": user("b", "replicas: 3") };

function repository(now: string) {
  const folder = repositoryWith({ "defs/web.cue": web, ...applications });
  writeFileSync(path.join(folder, "defs/web.cue"), now);
  return folder;
}

suite("vela-ls impact", () => {
  test("searches the whole work tree, and prints the parameters and a diff", () => {
    const folder = repository(edited(web, "*1", "*2"));
    const { status, stdout } = velaLs(["impact", "web.cue", "--against", "HEAD"], path.join(folder, "defs"));
    assert.equal(status, 0);
    assert.match(
      stdout,
      /default changed +replicas: 1 → 2\n +2 Applications use it: 1 would change, 1 unchanged/,
    );
    assert.match(
      stdout,
      /changes: a in ..\/apps\/a.yaml\n[^]*@@ Deployment a in local\/default\n[^]*- +replicas: 1\n +\+ +replicas: 2/,
    );
    assert.doesNotMatch(stdout, /b\.yaml/);
  });

  test("fails if something breaks, with a line of JSON for the definition and for each one affected", () => {
    const folder = repository(edited(web, "*1 | int", "int"));
    git(folder, "mv", "defs/web.cue", "defs/site.cue");
    git(folder, "commit", "--quiet", "--all", "--message=Second");
    const { status, lines } = velaLs(
      ["impact", "defs/site.cue", "apps", "--against", "main~1:defs/web.cue", "--json"],
      folder,
    );
    assert.equal(status, 1);
    assert.deepEqual(lines[0].result.parameters, [
      { kind: "required", path: "replicas", detail: "had the default 1" },
    ]);
    assert.deepEqual(
      lines
        .slice(1)
        .map(({ file, result, diagnostics: [{ code, line }] }) => [file, result.verdict, code, line]),
      [["apps/a.yaml", "breaks", "missing-property", 6]],
    );
  });

  test("sees a break from the hook of a linked work tree, where git names the repository", () => {
    const [main, linked] = [repository(web), folderWith({})];
    git(main, "worktree", "add", "--quiet", "--detach", linked);
    writeFileSync(path.join(linked, "defs/web.cue"), edited(web, "*1 | int", "int"));
    const GIT_DIR = path.join(main, ".git/worktrees", path.basename(linked));
    const hook = { GIT_DIR, GIT_INDEX_FILE: path.join(GIT_DIR, "index") };
    const { status, lines } = velaLs(["impact", "defs/web.cue", "--against", "HEAD", "--json"], linked, hook);
    assert.deepEqual([status, lines.at(-1).result?.verdict], [1, "breaks"]);
  });

  test("finds a moved file in the index that a hook is given", () => {
    const folder = repository(web);
    const [index, GIT_INDEX_FILE] = ["index", "next"].map((name) => path.join(folder, ".git", name));
    git(folder, "mv", "defs/web.cue", "defs/site.cue");
    renameSync(index, GIT_INDEX_FILE);
    writeFileSync(path.join(folder, "defs/site.cue"), edited(web, "*1", "*2"));
    const args = ["impact", "defs/site.cue", "--against", "HEAD", "--json"];
    assert.equal(velaLs(args, folder, { GIT_INDEX_FILE }).lines.at(-1).result.verdict, "changes");
  });

  test("follows git's variables to a repository apart, though another lies around the file", () => {
    const folder = repository(edited(web, "*1", "*2"));
    renameSync(path.join(folder, ".git"), path.join(folder, ".apart"));
    git(folder, "init", "--quiet");
    const args = ["impact", "defs/web.cue", "--against", "HEAD", "--json"];
    const { lines } = velaLs(args, folder, { GIT_DIR: ".apart", GIT_WORK_TREE: "." });
    assert.equal(lines.at(-1).result.verdict, "changes");
  });

  test("compares with a file in the other form, though that is nearer to the Applications", () => {
    const yaml = velaLs(["convert", "web.cue"], folderWith({ "web.cue": web })).stdout;
    const folder = folderWith({
      "defs/web.cue": edited(web, "*1", "*2"),
      "apps/old.yaml": yaml,
      ...applications,
    });
    const { lines } = velaLs(["impact", "defs/web.cue", "--against", "apps/old.yaml", "--json"], folder);
    assert.deepEqual(
      lines.map(({ name, result }) => [name, result.verdict]),
      [
        ["web", undefined],
        ["a", "changes"],
      ],
    );
  });

  test("a new definition passes with a warning, and a broken one fails", () => {
    const folder = repository(edited(web, "*1 | int", "*1 | ("));
    writeFileSync(path.join(folder, "new.cue"), edited(web, '"web"', '"new"'));
    const fresh = velaLs(["impact", "new.cue", "--against", "HEAD"], folder);
    assert.equal(fresh.status, 0);
    assert.match(fresh.stderr, /nothing-to-compare.*no component definition new in HEAD/);
    const broken = velaLs(["impact", "defs/web.cue", "--against", "HEAD", "--json"], folder);
    assert.deepEqual([broken.status, broken.lines.map(({ result }) => result)], [1, [null]]);
  });

  test("a wrong call says what is wrong, and a revision never becomes an option", () => {
    const folder = repository(web);
    const calls: [string[], RegExp, string?][] = [
      [["defs/web.cue", "--against", "nowhere"], /Git knows no revision nowhere/],
      [["defs/web.cue", "--against=--output=made"], /Git knows no revision --output=made/],
      [["defs/web.cue", "--against", "apps/a.yaml"], /has no version of web/],
      [["apps/a.yaml", "--against", "HEAD"], /has no definition/],
      [["defs", "--against", "HEAD"], /There is no file defs/],
      [["defs/wbe.cue", "--against", "HEAD"], /There is no file defs\/wbe/],
      [["defs/wbe.cue", "--against", "HEAD:defs/web.cue"], /There is no file defs\/wbe/],
      [["web.cue", "--against", "HEAD"], /Git says: /, folderWith({ "web.cue": web })],
    ];
    for (const [args, message, cwd = folder] of calls) {
      const { status, stderr } = velaLs(["impact", ...args], cwd);
      assert.equal(status, 2, stderr);
      assert.match(stderr, message);
    }
    assert.deepEqual(readdirSync(path.join(folder, "defs")), ["web.cue"]);
  });

  test("follows a file that git has moved", () => {
    const folder = repository(edited(web, "*1 | int", "int"));
    git(folder, "mv", "defs/web.cue", "defs/site.cue");
    const { status, stdout } = velaLs(["impact", "defs/site.cue", "--against", "HEAD"], folder);
    assert.equal(status, 1);
    assert.match(stdout, /breaks: a in/);
  });

  test("a definition that has gone from its file breaks its users", () => {
    const yaml = velaLs(["convert", "web.cue"], folderWith({ "web.cue": web })).stdout;
    const other = edited(yaml, "name: web", "name: other");
    const folder = repositoryWith({ "all.yaml": `${other}---\n${yaml}`, ...applications });
    writeFileSync(path.join(folder, "all.yaml"), other);
    const { status, stdout } = velaLs(["impact", "all.yaml", "--against", "HEAD"], folder);
    assert.equal(status, 1);
    assert.match(stdout, /web against HEAD\n[^]*no longer in the file[^]*breaks: a in[^]*breaks: b in/);
  });

  test("a file that was renamed is compared with its definition's new place", () => {
    for (const move of [renameSync, (from, to) => git(path.dirname(from), "mv", from, to)]) {
      const folder = repository(edited(web, "*1 | int", "int"));
      move(path.join(folder, "defs/web.cue"), path.join(folder, "defs/moved.cue"));
      const { status, stdout } = velaLs(["impact", "defs/web.cue", "--against", "HEAD"], folder);
      assert.equal(status, 1);
      assert.match(stdout, /compared with the one in defs\/moved.cue[^]*breaks: a in/);
    }
  });

  test("a deleted override is compared with the definition that it hid", () => {
    const folder = repository(web);
    const others = folderWith({ "web.cue": edited(web, "*1 | int", "int") });
    rmSync(path.join(folder, "defs/web.cue"));
    const { status, stdout } = velaLs(
      ["impact", "defs/web.cue", "--against", "HEAD", "--defs", others],
      folder,
    );
    assert.equal(status, 1);
    assert.match(stdout, /which takes its place[^]*breaks: a in/);
  });

  test("a namesake takes over the users that are no nearer to it, or all if it is new", () => {
    const twin = edited(web, "*1 | int", "int");
    const verdicts = (committed: object, added: Record<string, string> = {}) => {
      const folder = repositoryWith({ "defs/web.cue": web, ...applications, ...committed });
      rmSync(path.join(folder, "defs/web.cue"));
      for (const [name, text] of Object.entries(added)) writeFileSync(path.join(folder, name), text);
      const { lines } = velaLs(["impact", "defs/web.cue", "--against", "HEAD", "--json"], folder);
      return lines.flatMap(({ name, result }) => (result.verdict ? `${name} ${result.verdict}` : []));
    };
    assert.deepEqual(verdicts({ "apps/web.cue": twin }), []);
    assert.deepEqual(verdicts({ "lib/web.cue": twin }), ["a breaks"]);
    assert.deepEqual(verdicts({}, { "apps/web.cue": twin }), ["a breaks"]);
    const team = { "team/c.yaml": user("c", "") };
    assert.deepEqual(verdicts(team, { "defs/moved.cue": web, "team/web.cue": twin }), ["c breaks"]);
  });

  test("a file that was deleted, even with its folder, breaks its users", () => {
    const folder = repository(web);
    for (const gone of ["defs/web.cue", "defs"]) {
      rmSync(path.join(folder, gone), { recursive: true });
      const { status, lines } = velaLs(["impact", "defs/web.cue", "--against", "HEAD", "--json"], folder);
      assert.equal(status, 1);
      assert.deepEqual(
        lines.map(({ file, name, result }) => [file, name, result.verdict]),
        [
          ["defs/web.cue", "web", undefined],
          ["apps/a.yaml", "a", "breaks"],
          ["apps/b.yaml", "b", "breaks"],
        ],
      );
    }
  });

  test("knows the definitions beside the file, wherever it is told to search", () => {
    const trait = definition("trait", "tag", 'patch: metadata: labels: tag: "x"');
    const folder = repositoryWith({
      "defs/web.cue": web,
      "defs/tag.cue": trait,
      "apps/a.yaml": user("a", "", { more: "traits: [{type: tag}]" }),
    });
    writeFileSync(path.join(folder, "defs/tag.cue"), edited(trait, '"x"', '"y"'));
    assert.match(
      velaLs(["impact", "defs/tag.cue", "apps", "--against", "HEAD"], folder).stdout,
      /changes: a in/,
    );
  });
});
