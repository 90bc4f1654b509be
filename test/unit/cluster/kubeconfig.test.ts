import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { listContexts, readAccess } from "../../../server/src/cluster/kubeconfig";
import { kubeconfigOf, scratchHome } from "./scratch";

suite("kubeconfig", () => {
  const home = scratchHome();
  const read = (...files: string[]) =>
    listContexts(undefined, { ...home.env, KUBECONFIG: files.join(path.delimiter) });

  test("lets the first file win, and passes over missing and empty ones", async () => {
    const { targets, current } = await read(
      path.join(home.folder, "absent"),
      home.write("empty", ""),
      home.write("a", kubeconfigOf("dev", "https://first.test/", { namespace: "team" })),
      home.write("b", kubeconfigOf("dev", "https://second.test")),
      home.write("c", kubeconfigOf("prod", "third.test:6443")),
    );
    assert.equal(current, "dev");
    assert.deepEqual(targets, [
      { context: "dev", server: "https://first.test", namespace: "team" },
      { context: "prod", server: "https://third.test:6443", namespace: "default" },
    ]);
  });

  test("reads ~/.kube/config only when KUBECONFIG names nothing", async () => {
    home.write(".kube/config", kubeconfigOf("home", "https://home.test"));
    assert.equal((await read()).current, "home");
    assert.deepEqual((await read(path.join(home.folder, "absent"))).targets, []);
  });

  test("says where it looked, and invents no cluster", async () => {
    const { targets, failure } = await read();
    assert.deepEqual(targets, []);
    assert.equal(
      failure?.message,
      `Found no Kubernetes context in ${path.join(home.folder, ".kube/config")}.`,
    );
  });

  test("prefers the setting, whose paths start at the home folder", async () => {
    home.write("kubeconfig", kubeconfigOf("variable", "https://variable.test"));
    home.write("work/config", kubeconfigOf("setting", "https://setting.test"));
    for (const setting of ["~/work/config", "work/config"]) {
      const [target] = (await listContexts(setting, home.env)).targets;
      assert.equal((await readAccess(target, home.env)).cluster.server, "https://setting.test");
    }
  });

  test("resolves each path against the file that holds it", async () => {
    const user = { "client-key": "keys/me.pem", exec: { command: "./login" } };
    const { users, ...rest } = kubeconfigOf("dev", "https://dev.test", { user });
    const KUBECONFIG = [home.write("a/config", rest), home.write("b/config", { users })].join(path.delimiter);
    const [target] = (await read(KUBECONFIG)).targets;
    assert.deepEqual((await readAccess(target, { ...home.env, KUBECONFIG })).user, {
      "client-key": path.join(home.folder, "b/keys/me.pem"),
      exec: { command: path.join(home.folder, "b/login") },
    });
  });

  test("runs no login plugin, and gives away no credential", async () => {
    const trace = path.join(home.folder, "ran");
    const exec = { command: process.execPath, args: ["-e", "fs.writeFileSync(process.argv[1], '')", trace] };
    const config = kubeconfigOf("dev", "https://me:s3cret@dev.test", { user: { exec, token: "s3cret" } });
    const contexts = await read(home.write("config", config));
    assert.equal(contexts.targets[0].server, "https://dev.test");
    assert.doesNotMatch(JSON.stringify(contexts), /s3cret/);
    assert.equal(existsSync(trace), false);
  });

  test("names the line of a syntax error without quoting it", async () => {
    const file = home.write("config", "users:\n- user:\n    token: s3cret: x\n");
    assert.equal((await read(file)).failure?.message, `The kubeconfig ${file} is not valid YAML at line 3.`);
  });

  test("keeps a target on its context when kubectl's current context moves", async () => {
    const dev = kubeconfigOf("dev", "https://dev.test");
    const [target] = (await read(home.write("kubeconfig", dev))).targets;
    const files = [home.write("prod", kubeconfigOf("prod", "https://prod.test")), home.env.KUBECONFIG];
    const access = await readAccess(target, { ...home.env, KUBECONFIG: files.join(path.delimiter) });
    assert.equal(access.cluster.server, "https://dev.test");
  });

  test("refuses a target whose context has gone or names another server", async () => {
    const [target] = (await read(home.write("kubeconfig", kubeconfigOf("dev", "https://dev.test")))).targets;
    home.write("kubeconfig", kubeconfigOf("dev", "https://prod.test"));
    await assert.rejects(readAccess(target, home.env), /dev now points to https:\/\/prod.test/);
    home.write("kubeconfig", kubeconfigOf("other", "https://dev.test"));
    await assert.rejects(readAccess(target, home.env), /dev is no longer in the kubeconfig/);
  });
});
