import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Credentials } from "../../../server/src/cluster/credentials";
import { scratchHome } from "./scratch";

suite("credentials", () => {
  const home = scratchHome();
  const credentialsOf = (user, server = "https://dev.test") =>
    new Credentials({ context: "dev", server, namespace: "default" }, { cluster: {}, user });
  const headersOf = async (credentials: Credentials) => (await credentials.requestOptions()).headers;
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

  test("passes on why a plugin failed", () =>
    assert.rejects(headersOf(credentialsOf(plugin(`console.error("sign in first"); process.exit(1)`))), {
      kind: "credentials",
      message: "Cannot log in to dev: sign in first",
    }));

  test("does not quote a plugin's output", () =>
    assert.rejects(headersOf(credentialsOf(plugin(`console.log("s3cret")`))), {
      message: "Cannot log in to dev: its login plugin printed no credential",
    }));
});
