import type { Json, JsonObject, JsonPath } from "../../base/json";

/** Stands for the name of the component's container. */
const container = Symbol("container");

const image = "nginx:1.27";

export const manifest: JsonObject = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "example" },
  data: { key: "value" },
};

/**
 * Values that read well, by the end of a field's path: its words in lower case, with a slash between fields.
 * Only the engine knows which fit a field's type, so all that match are offered, in this order.
 */
const hints: readonly (readonly [RegExp, ...(Json | typeof container)[]])[] = [
  [/\b(container name|containers?\/name|container)$/, container],
  [/\benv\/name$/, "LOG_LEVEL"],
  [/\benv\/value$/, "info"],
  [/\benvs?\/\*$/, "info"],
  [/\bimages?$/, image],
  [/\bpull policy$/, "IfNotPresent"],
  [/\b(tag|version)$/, "1.0.0"],
  [/\bnode port$/, 30080],
  [/\bports?( number)?$/, 80, "80"],
  [/\bhttp\/\*$/, 80],
  [/\bprotocol$/, "TCP"],
  [/\bcpu$/, "500m", 0.5],
  [/\b(memory|mem|storage|size|capacity)$/, "1Gi"],
  [/\bstorage class( name)?$/, "standard"],
  [/\baccess modes?$/, "ReadWriteOnce"],
  [/\bcapabilities(\/\w+)?$/, "NET_ADMIN"],
  [/\b(schedule|cron)$/, "0 * * * *"],
  [/\b(mount|host) path$|\bdir(ectory)?$/, "/data"],
  [/\bfield path$/, "metadata.name"],
  [/\bpaths?$/, "/", "/data"],
  [/\b(url|uri|endpoint|repo|repository|git|webhook)s?(\/value)?$/, "https://example.com"],
  [/\b(email|mail|to|from\/address)$/, "team@example.com"],
  [/\b(ip|ips|ip address)$/, "192.0.2.1"],
  [/\bcidrs?$/, "192.0.2.0/24"],
  [/\b(host|host ?name|domain|server|address|addr)s?$/, "example.com"],
  [/\bnamespaces?$/, "default"],
  [/\bclusters?$/, "local"],
  [/\bregion$/, "us-east-1"],
  [/\b(duration|timeout|interval|period|ttl|delay)$/, "30s", 30],
  [/\bseconds$/, 30],
  [/\b(percent|percentage|utilization|weight)$/, 50],
  [/\b(replicas|count)$/, 2],
  [/\bmax( \w+)?$/, 3],
  [/\bapi version$/, "v1"],
  [/\bkind$/, "ConfigMap"],
  [/\bapi groups?$/, "apps"],
  [/\bverbs$/, "get"],
  [/\b(cmd|command)$/, "date"],
  [/\bargs$/, "--verbose"],
  [/\btopology key$/, "kubernetes.io/hostname"],
  [/\bbranch$/, "main"],
  [/\b(user|user ?name)$/, "admin"],
  [/\b(password|token)$/, "change-me"],
  [/\b(message|text|subject|body|description)$/, "Hello from KubeVela"],
  [/\boperations$/, { op: "add", path: "/spec/minReadySeconds", value: 10 }],
  [/^(objects?|manifests?|resources?|value)$/, manifest],
  [/\bkeys?$/, "key"],
  [/(\bvalues?|\*)$/, "value"],
];

/** The key in a path that stands for any key of a map. */
export const anyKey = "*";

export function hintsFor(path: JsonPath, containerName: string): Json[] {
  const words = wordsOf(path);
  // "api version" is no "version": of two patterns, the one that covers more words knows better.
  const matches = hints.flatMap(([pattern, ...values]) => {
    const match = pattern.exec(words);
    return match === null ? [] : [{ start: match.index, values }];
  });
  const values = matches.sort((a, b) => a.start - b.start).flatMap((match) => match.values);
  return values.map((value) => (value === container ? containerName : value));
}

/** The key of the one entry that a map gets. */
export function keyFor(path: JsonPath): string {
  const words = wordsOf(path);
  if (/\benvs?$/.test(words)) return "LOG_LEVEL";
  return /\b(http|paths|routes)$/.test(words) ? "/" : "key";
}

function wordsOf(path: JsonPath): string {
  const names = path.filter((step) => typeof step === "string");
  return names
    .join("/")
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[-_.]/g, " ")
    .toLowerCase();
}
