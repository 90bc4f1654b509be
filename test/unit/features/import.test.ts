import assert from "node:assert/strict";
import fc from "fast-check";
import { type Json, parseJson, stringifyJson } from "../../../server/src/base/json";
import { MappedText } from "../../../server/src/base/mapped-text";
import { formatCode } from "../../../server/src/features/format";
import { writeYaml } from "../../../server/src/yaml/write";
import { projectOf } from "../../support/core";
import { bare, importOf, roundTrip } from "../../support/import";

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, tier: shop-front}}
    spec:
      containers:
        - name: shop
          image: shop:1
          ports: [{containerPort: 8080}]
          readinessProbe: {httpGet: {port: 8080}}
          envFrom: [{configMapRef: {name: shop-config}}, {secretRef: {name: shop-keys}}]
        - {name: proxy, image: "envoy:2"}
`;
const service = `apiVersion: v1
kind: Service
metadata: {name: shop}
spec: {selector: {app: shop}, ports: [{port: 80, targetPort: 8080}]}
`;
const ingress = `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec: {defaultBackend: {service: {name: shop, port: {number: 80}}}}
`;
const config = "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-config}, data: {title: shop}}\n";
const shop = [config, ingress, deployment, service].join("---\n");

const note = (spec: Json) => ({ apiVersion: "example.com/v1", kind: "Note", metadata: { name: "a" }, spec });

async function remarksOn(text: string) {
  return (await importOf(text)).problems.map(({ severity, code }) => `${severity} ${code}`);
}

suite("import", function () {
  this.timeout(120_000);

  test("writes a formatted definition, named after the workload", async () => {
    const { value, problems } = await importOf(
      "{apiVersion: v1, kind: Pod, metadata: {name: a-b}, spec: {containers: [{name: a-b, image: c}]}}",
    );
    assert.deepEqual(problems, []);
    assert.equal(
      value?.text,
      `"a-b": {
	type:        "component"
	description: "A Pod."
	attributes: workload: {
		definition: {
			apiVersion: "v1"
			kind:       "Pod"
		}
		type: "pods"
	}
}

template: {
	output: {
		apiVersion: "v1"
		kind:       "Pod"
		metadata: name: context.name
		spec: containers: [{
			name:  context.name
			image: parameter.image
		}]
	}

	parameter: {
		// +usage=The image of the container
		image: *"c" | string
	}
}
`,
    );
  });

  test("the workload is the output, and nothing is wrong with the result", async () => {
    const { objects, diagnose, text } = await roundTrip(shop, "shop");
    assert.deepEqual(
      objects.map(({ kind }) => kind),
      ["Deployment", "ConfigMap", "Ingress", "Service"],
    );
    assert.deepEqual(await diagnose(), []);
    const { core } = projectOf({ "a.cue": "" });
    assert.equal((await formatCode(core, MappedText.ofFile("a.cue", text))).value, text);
  });

  test("names follow the component's, and what only looks like one stays", async () => {
    const [{ metadata, spec }, map, route, front] = (await roundTrip(shop, "bar")).objects;
    assert.deepEqual([metadata.name, map.metadata.name, front.metadata.name], ["bar", "bar-config", "bar"]);
    assert.deepEqual(spec.template.metadata.labels, { app: "bar", tier: "shop-front" });
    assert.deepEqual([spec.selector.matchLabels, front.spec.selector], [{ app: "bar" }, { app: "bar" }]);
    assert.deepEqual(spec.template.spec.containers[0].envFrom, [
      { configMapRef: { name: "bar-config" } },
      { secretRef: { name: "shop-keys" } },
    ]);
    assert.deepEqual([route.spec.defaultBackend.service.name, map.data.title], ["bar", "shop"]);
  });

  test("a Service alone goes on selecting the pods that it did", async () => {
    const [{ metadata, spec }] = (await roundTrip(service, "bar")).objects;
    assert.deepEqual([metadata.name, spec.selector], ["bar", { app: "shop" }]);
  });

  test("images, replicas and ports can be set, and what repeats a port follows it", async () => {
    const properties = { image: "a", proxyImage: "b", replicas: 1, port: 90, servicePort: 81 };
    const [{ spec }, , route, front] = (await roundTrip(shop, "shop", properties)).objects;
    const [main, proxy] = spec.template.spec.containers;
    assert.deepEqual([main.image, proxy.image, spec.replicas], ["a", "b", 1]);
    assert.deepEqual([main.ports, main.readinessProbe], [[{ containerPort: 90 }], { httpGet: { port: 90 } }]);
    assert.deepEqual(front.spec.ports, [{ port: 81, targetPort: 90 }]);
    assert.equal(route.spec.defaultBackend.service.port.number, 81);
  });

  test("a List from kubectl loses what the cluster wrote, and the objects that others made", async () => {
    const { objects, remarks } = await roundTrip(
      `apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
- apiVersion: v1
  kind: Service
  metadata:
    name: shop
    uid: "1"
    resourceVersion: "5"
    creationTimestamp: "2024-01-01T00:00:00Z"
    managedFields: [{manager: kubectl}]
    annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}", team: red}
  spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], healthCheckNodePort: 30001, ports: [{port: 80, nodePort: 30000}]}
  status: {loadBalancer: {}}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: shop-x, uid: "2", ownerReferences: [{uid: "1"}]}
`,
      "shop",
    );
    const metadata = { name: "shop", annotations: { team: "red" } };
    assert.deepEqual(objects.map(bare), [
      bare({ apiVersion: "v1", kind: "Service", metadata, spec: { ports: [{ port: 80 }] } }),
    ]);
    assert.deepEqual(
      remarks.map(({ code }) => code),
      ["not-imported", "not-imported"],
    );
  });

  test("awkward keys, strings and numbers survive", async () => {
    const spec = parseJson(String.raw`{
      "parameter": {"image": "x", "a": 1}, "context": {"name": "y", "b": 2}, "image": "\\(z)", "replicas": 2,
      "string": 1, "int": 2, "_hidden": 1, "#Def": 2, "_": 3, "": 4, "if": 5, "null": null, "1": 6, "__proto__": 7,
      "e\u0301": 8, "\u00e9": 9, "error": 10,
      "big": [9223372036854775807, -9007199254740993, 1e21, 1.5e-9, 0.1],
      "texts": ["a\n\"\"\"#\n\\#(b)\n", "\n", " a\n\tb \n\n", "a\r\nb", "\ufeff\u0000\u2028", "// +patchKey=a\n", "😀\n"],
      "empty": [{}, [], [[]], ""]
    }`);
    const { objects, diagnose } = await roundTrip(stringifyJson(note(spec)), "a");
    assert.deepEqual(objects[0].spec, spec);
    assert.deepEqual(await diagnose(), []);
  });

  test("so does any data", async () => {
    const pieces = [
      "\\",
      "(",
      ")",
      '"',
      '"""',
      "#",
      "\n",
      "\t",
      " ",
      "\r",
      "_",
      "a",
      "é",
      "//",
      "'",
      "$",
      "\u0085",
    ];
    const names = [
      "parameter",
      "context",
      "output",
      "name",
      "string",
      "for",
      "let",
      "import",
      "close",
      "true",
    ];
    const text = fc.oneof(
      fc.string({ unit: fc.constantFrom(...pieces) }),
      fc.constantFrom(...names),
      fc.string({ unit: "grapheme" }),
    );
    const { data } = fc.letrec<{ data: Json }>((tie) => ({
      data: fc.oneof(
        { maxDepth: 3 },
        text,
        fc.oneof(
          fc.integer(),
          fc.boolean(),
          fc.constant(null),
          fc.integer().map((each) => each / 7),
        ),
        fc.array(tie("data"), { maxLength: 3 }),
        fc.dictionary(text, tie("data"), { maxKeys: 4, noNullPrototype: true }),
      ),
    }));
    await fc.assert(
      fc.asyncProperty(fc.array(data, { minLength: 8 }), async (values) => {
        const object = note({ image: "a", values });
        const { objects } = await roundTrip(writeYaml(object), "a");
        assert.deepEqual(objects.map(bare), [bare(object)]);
      }),
      { seed: 1, numRuns: Number(process.env.VELA_RUNS ?? 25) },
    );
  });

  test("says what needs a look", async () => {
    const secret = "{apiVersion: v1, kind: Secret, metadata: {name: shop}, stringData: {a: b}}";
    assert.deepEqual(await remarksOn(secret), ["warning embedded-secret"]);
    assert.deepEqual(await remarksOn(`${service}---\n${service}`), ["warning duplicate-name"]);
    assert.deepEqual(await remarksOn(`${service}---\na: 1`), ["warning not-imported"]);
    assert.deepEqual(await remarksOn(service.replace("{name", "{namespace: b, name")), ["info fixed-name"]);
  });

  test("gives no definition for what is broken, templated or no manifest", async () => {
    for (const [text, code] of [
      [`${service}---\nkind: [`, "syntax-error"],
      [service.replace("{name: shop}", "\n  name: {{ .Release.Name }}"), "unrendered-template"],
      ["hello", "nothing-found"],
      ["", "nothing-found"],
    ]) {
      const { value, problems } = await importOf(text);
      assert.deepEqual([value, problems[0].code], [undefined, code]);
    }
  });

  test("is not named after a built-in, whose users it would take over", async () => {
    const { value } = await importOf(deployment.replaceAll("shop", "worker"));
    assert.equal(value?.name, "worker-deployment");
  });

  test("a NetworkPolicy follows the port, and a name that is left in a foreign place gets a remark", async () => {
    const named = (apiVersion: string, kind: string, rest: string) =>
      `{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: shop}, ${rest}}\n`;
    const manifests = [
      deployment,
      named(
        "networking.k8s.io/v1",
        "NetworkPolicy",
        "spec: {podSelector: {matchLabels: {app: shop}}, ingress: [{ports: [{port: 8080}]}]}",
      ),
      named("keda.sh/v1alpha1", "ScaledObject", "spec: {scaleTargetRef: {name: shop}, host: shop}"),
      named(
        "rbac.authorization.k8s.io/v1",
        "RoleBinding",
        "subjects: [{kind: ServiceAccount, name: shop, namespace: other}]",
      ),
      named("v1", "ServiceAccount", ""),
    ].join("---\n");
    const { objects, remarks } = await roundTrip(manifests, "bar", { port: 90 });
    const [policy, scaler, binding] = ["NetworkPolicy", "ScaledObject", "RoleBinding"].map((kind) =>
      objects.find((each) => each.kind === kind),
    );
    assert.deepEqual(policy.spec.ingress, [{ ports: [{ port: 90 }] }]);
    assert.deepEqual(scaler.spec, { scaleTargetRef: { name: "bar" }, host: "shop" });
    assert.equal(binding.subjects[0].name, "shop");
    assert.deepEqual(
      remarks.map(({ code }) => code),
      ["fixed-name", "fixed-name"],
    );
  });
});
