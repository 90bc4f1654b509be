import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Credentials } from "../../../server/src/cluster/credentials";
import { eventually } from "../../support/cluster";
import { scratchHome } from "./scratch";

suite("credentials", () => {
  const home = scratchHome();
  const credentialsOf = (user, server = "https://dev.test") =>
    new Credentials({ context: "dev", server, namespace: "default" }, { cluster: {}, user });
  const headersOf = async (credentials: Credentials) => (await credentials.pass()).options.headers;
  const plugin = (script: string) => ({
    exec: { apiVersion: "client.authentication.k8s.io/v1", command: process.execPath, args: ["-e", script] },
  });

  test("reads a token file afresh", async () => {
    const credentials = credentialsOf({ tokenFile: home.write("token", "old\n") });
    assert.deepEqual(await headersOf(credentials), { Authorization: "Bearer old" });
    home.write("token", "new\n");
    assert.deepEqual(await headersOf(credentials), { Authorization: "Bearer new" });
  });

  test("impersonates groups along with a user", async () =>
    assert.deepEqual(await headersOf(credentialsOf({ as: "ann", "as-groups": ["ops"] })), {
      "Impersonate-User": "ann",
      "Impersonate-Group": ["ops"],
    }));

  test("sends nothing over plain HTTP", async () =>
    assert.deepEqual(await headersOf(credentialsOf({ token: "s3cret" }, "http://dev.test")), {}));

  test("runs a plugin once for as long as its token lasts", async () => {
    const runs = home.write("runs", "");
    const credentials = credentialsOf(
      plugin(`
        fs.appendFileSync(${JSON.stringify(runs)}, "run;");
        const token = JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind;
        console.log(JSON.stringify({ status: { token, expirationTimestamp: "2999-01-01T00:00:00Z" } }))`),
    );
    await Promise.all([headersOf(credentials), headersOf(credentials)]);
    assert.deepEqual(await headersOf(credentials), { Authorization: "Bearer ExecCredential" });
    assert.equal(readFileSync(runs, "utf8"), "run;");
  });

  /** Its tokens are 1, 2, 3…, and never expire. */
  function counting(then = `console.log(JSON.stringify({ status: { token: String(count) } }))`) {
    const file = home.write("runs", "");
    const script = `
      fs.appendFileSync(${JSON.stringify(file)}, process.pid + "\\n");
      const count = fs.readFileSync(${JSON.stringify(file)}, "utf8").split("\\n").length - 1;
      ${then}`;
    return { user: plugin(script), pids: () => readFileSync(file, "utf8").split("\n").filter(Boolean) };
  }

  test("keeps a token without an expiry until it is refused, however many requests find that", async () => {
    const { user, pids } = counting();
    const credentials = credentialsOf(user);
    const first = await credentials.pass();
    assert.deepEqual(await headersOf(credentials), { Authorization: "Bearer 1" });
    first.judge(false);
    await eventually(async () =>
      assert.deepEqual(await headersOf(credentials), { Authorization: "Bearer 2" }),
    );
    first.judge(false);
    await headersOf(credentials);
    assert.equal(pids().length, 2);
  });

  test("ends a plugin that hangs, and tries again", async () => {
    const { user, pids } = counting(`
      if (count === 1) setInterval(() => {}, 1000);
      else console.log('{"status": {"token": "late"}}')`);
    const target = { context: "dev", server: "https://dev.test", namespace: "default" };
    const credentials = new Credentials(target, { cluster: {}, user }, home.env, 3000);
    await assert.rejects(credentials.pass(), /did not finish, and was ended/);
    await eventually(() => assert.throws(() => process.kill(Number(pids()[0]), 0), { code: "ESRCH" }));
    await eventually(async () =>
      assert.deepEqual(await headersOf(credentials), { Authorization: "Bearer late" }),
    );
  });

  test("says how to get a plugin that is missing", () =>
    assert.rejects(
      headersOf(credentialsOf({ exec: { command: "no-such-plugin", installHint: "Ask Ann." } })),
      {
        message: "Cannot log in to dev: its login plugin no-such-plugin was not found. Ask Ann.",
      },
    ));

  test("leaves secrets out of a plugin's complaint", async () => {
    const { exec } = plugin(`
      console.error("sent", process.env.CLIENT_SECRET, "and Bearer abc, got", '{"id_token": "xyz"}');
      process.exit(1)`);
    const user = { exec: { ...exec, env: [{ name: "CLIENT_SECRET", value: "s3cret" }] } };
    await assert.rejects(headersOf(credentialsOf(user)), /: sent … and Bearer … got \{"id_token": "…"\}/);
  });

  test("passes on why a plugin failed", () =>
    assert.rejects(headersOf(credentialsOf(plugin(`console.error("sign in first"); process.exit(1)`))), {
      kind: "credentials",
      message: "Cannot log in to dev: sign in first. Try kubectl in a terminal.",
    }));

  test("does not quote a plugin's output", () =>
    assert.rejects(headersOf(credentialsOf(plugin(`console.log("s3cret")`))), {
      message: "Cannot log in to dev: its login plugin printed no credential. Try kubectl in a terminal.",
    }));
});
