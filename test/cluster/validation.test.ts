import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import path from "node:path";
import fc from "fast-check";
import { formatPath, stringifyJson, withValueAt } from "../../server/src/base/json";
import { validate } from "../../server/src/kubernetes/validation";
import { clusterSuite, TestCluster } from "../support/cluster";
import { projectOf } from "../support/core";
import { corpusRows } from "../support/corpus";
import { cronJob, soundObjects } from "./sound-objects";

const oddValues = [null, "", "Odd_Name", "9", "a.b", "/x", 0, -1, 70000, 1.5, true, [], {}];

const pathOf = (apiVersion: string) => `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}`;

const asTheyAre = (objects) => objects.map((object) => ({ object, original: object }));

function pathsIn(value, at = []) {
  const children = value && typeof value === "object" ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => {
    const here = [...at, Array.isArray(value) ? Number(key) : key];
    return [here, ...pathsIn(child, here)];
  });
}

clusterSuite("what we say that Kubernetes would refuse", function () {
  this.timeout(600_000);
  const { kinds } = projectOf({ "a.yaml": "" }).workspace;
  let cluster: TestCluster;
  let agent: Agent;
  let objects;

  suiteSetup(async () => {
    cluster = await TestCluster.start({ kubeVela: false });
    agent = new Agent({ keepAlive: true, ca: readFileSync(path.join(cluster.home, "certs/apiserver.crt")) });
    objects = [...corpusRows("renders"), ...corpusRows("generated")]
      .flatMap((row) => row.resources ?? [])
      .filter(({ apiVersion, kind }) => kinds.schemaOf(apiVersion, kind) && !/beta/.test(apiVersion))
      .filter(({ kind }) => !/^(Cluster|Namespace$|PersistentVolume$)/.test(kind))
      .map((object) => withValueAt(object, ["metadata", "namespace"], "default"));
  });
  suiteTeardown(async () => {
    agent?.destroy();
    await cluster?.stop();
  });

  function send(method: string, route: string, object?) {
    const headers = { authorization: `Bearer ${cluster.tokens.admin}`, "content-type": "application/json" };
    return new Promise<{ status?: number; body: string }>((resolve, reject) => {
      const sending = request(cluster.server + route, { method, agent, headers }, async (response) =>
        resolve({ status: response.statusCode, body: Buffer.concat(await response.toArray()).toString() }),
      );
      sending.on("error", reject).end(object && stringifyJson(object));
    });
  }

  /** Why the API server refuses to create it, if it does. */
  async function refusalOf(object, { apiVersion, kind }): Promise<string | undefined> {
    const plural = kinds.schemaOf(apiVersion, kind)!.resource.split(".")[0];
    const scope = kind.startsWith("Cluster") ? "" : "/namespaces/default";
    const { status, body } = await send("POST", `${pathOf(apiVersion)}${scope}/${plural}?dryRun=All`, object);
    return status === 201 ? undefined : JSON.parse(body).message;
  }

  /** None of our refusals may be false, and most of the server's must be ours too. */
  async function compare(cases: { object; original }[], share: number) {
    const [wrong, missed, found]: string[][] = [[], [], []];
    for (const { object, original } of cases) {
      const ours = validate(object, kinds).filter(({ type }) => type !== "unknown");
      const theirs = await refusalOf(object, original);
      if (theirs) (ours.length > 0 ? found : missed).push(theirs);
      else wrong.push(...ours.map(({ path, reason }) => `${original.kind}: ${formatPath(path)} ${reason}`));
    }
    assert.deepEqual([...new Set(wrong)], []);
    const tally = `${found.length} of ${found.length + missed.length} refusals of ${cases.length} objects are found.`;
    if (process.env.VELA_RUNS) console.log([tally, ...missed].join("\n"));
    assert.ok(found.length > share * (found.length + missed.length), tally);
  }

  test("it does refuse, among the objects that KubeVela renders", () => compare(asTheyAre(objects), 0.85));

  test("it does refuse, among the limits of a disruption budget", () => {
    const limits = [undefined, null, 0, 1, -1, "", "1", "0%", "100%", "101%", "-1%"];
    const budgets = limits.flatMap((minAvailable) =>
      limits.map((maxUnavailable) => {
        const spec = JSON.parse(JSON.stringify({ minAvailable, maxUnavailable }));
        return { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "a" }, spec };
      }),
    );
    return compare(asTheyAre(budgets), 0.9);
  });

  test("it does refuse, among the fields that traits add, with each value changed", async () => {
    for (const object of soundObjects) assert.equal(await refusalOf(object, object), undefined);
    const cases = soundObjects.flatMap((original) =>
      pathsIn(original)
        .filter(([first]) => !["apiVersion", "kind", "metadata"].includes(first))
        .flatMap((path) =>
          [...oddValues, "0%", "101%", "a-", "10.0.0.1:80", "CAP_SYS_ADMIN"].map((value) => ({
            original,
            object: withValueAt(original, path, value),
          })),
        ),
    );
    await compare([...asTheyAre(soundObjects), ...cases], 0.97);
  });

  test("it does refuse, among schedules and time zones", () => {
    const fields =
      "* ? 0 1 6 7 12 13 23 24 31 32 59 60 */5 */0 5/2 1-5 5-1 1-5/2 1,2 1,,2 mon Jan MON-fri L 1#2 -1 +1 *-3 1/2/3";
    const schedules = [
      ...fields
        .split(" ")
        .flatMap((field) => [0, 1, 2, 3, 4].map((at) => Array(5).fill("*").with(at, field).join(" "))),
      ...["@daily", "@Daily", "@midnight", "@reboot", "@every 1h", "0 0 * * * *", " 0  0 * * * "],
    ];
    const zones = [
      "UTC",
      "Etc/GMT+2",
      "Asia/Kolkata",
      "CET",
      "CEST",
      "UTC+2",
      "Europe/Munich",
      "Local",
      "",
      "PST",
      "EST",
      "utc",
      "Factory",
    ];
    const jobs = [
      ...schedules.map((schedule) => cronJob(`schedule: "${schedule}"`)),
      ...zones.map((zone) => cronJob(`schedule: "@daily", timeZone: "${zone}"`)),
    ];
    return compare(asTheyAre(jobs), 0.97);
  });

  test("it serves just the versions that we do not call removed", async () => {
    const served = new Map();
    for (const { apiVersion, kind } of kinds.all()) {
      if (!served.has(apiVersion))
        served.set(apiVersion, (await send("GET", pathOf(apiVersion))).status === 200);
      const isRemoved = validate({ apiVersion, kind }, kinds).some(({ type }) => type === "removed");
      assert.equal(isRemoved, !served.get(apiVersion), `${apiVersion} ${kind}`);
    }
    assert.ok([...served.values()].includes(false));
  });

  test("it does refuse, with one value changed", async () => {
    const sound = objects.filter((object) => validate(object, kinds).length === 0);
    const picks = fc.sample(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(...oddValues)), {
      seed: 5,
      numRuns: Number(process.env.VELA_RUNS ?? 600),
      unbiased: true,
    });
    const cases = picks.map(([which, where, value]) => {
      const original = sound[which % sound.length];
      const paths = pathsIn(original).filter(
        ([first, second]) => !["apiVersion", "kind"].includes(first) && second !== "namespace",
      );
      return { original, object: withValueAt(original, paths[where % paths.length], value) };
    });
    await compare(cases, 0.85);
  });
});
