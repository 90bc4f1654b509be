import assert from "node:assert/strict";
import type { Location } from "../../../server/src/base/span";
import { diagnoseFile } from "../../../server/src/features/diagnostics";
import { Previews } from "../../../server/src/features/preview";
import { originsAt } from "../../../server/src/features/provenance/origins";
import { productsAt } from "../../../server/src/features/provenance/products";
import { shownObjects } from "../../../server/src/features/provenance/shown";
import type { PreviewPart } from "../../../server/src/protocol";
import { lineOf, rangeOf } from "../../../server/src/workspace/positions";
import { projectOf } from "../../support/core";

const web = `import (
	"list"
	"strings"
)

web: {type: "component", attributes: workload: type: "autodetects.core.oam.dev"}
template: {
	#Port: {
		number:        int
		containerPort: number
	}
	let registry = "example.com"
	_sizes: {
		small: "100m"
		large: "2"
	}
	output: {
		apiVersion: "example.com/v1"
		kind:       "Web"
		spec: {
			owner:    context.name
			replicas: parameter.replicas
			image:    "\\(registry)/\\(parameter.image):\\(parameter.tag)"
			cpu:      _sizes[parameter.size]
			if parameter.debug {
				logging: "verbose"
			}
			env: parameter.env
			ports: [for p in parameter.ports if p > 100 {(#Port & {number: p}).containerPort}]
			args: list.Concat([["serve"], parameter.args])
			hosts: [for h in strings.Split(parameter.hosts, ",") {host: strings.ToUpper(h)}]
		}
	}
	parameter: {
		image:    string
		tag:      *"latest" | string
		replicas: *1 | int
		size:     *"small" | "large"
		debug:    *false | bool
		hosts:    *"a" | string
		env: [...{name: string, value: *"unset" | string}]
		ports: [...int]
		args: [...string]
	}
}
`;

const trait = (name: string, body: string) => `"${name}": type: "trait"\ntemplate: {\n${body}\n}\n`;

const definitions = {
  "web.cue": web,
  "env.cue": trait("env", "patch: spec: {\n// +patchKey=name\nenv: parameter.env\n}\nparameter: env: [...]"),
  "each.cue": trait("each", "patch: spec: env: [...{scope: parameter.scope}]\nparameter: scope: string"),
  "scale.cue": trait("scale", "patch: spec: replicas: parameter.count\nparameter: count: int"),
  "force.cue": trait(
    "force",
    "// +patchStrategy=retainKeys\npatch: spec: replicas: parameter.count\nparameter: count: int",
  ),
  "edit.cue": trait(
    "edit",
    "// +patchStrategy=jsonPatch\npatch: parameter\nparameter: operations: [...{...}]",
  ),
  "copy.cue": trait(
    "copy",
    `outputs: copy: {apiVersion: "v1", kind: "Copy", of: context.output.spec.replicas}`,
  ),
};

function application(properties: string, traits: string[] = [], rest = "") {
  return `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: shop
  labels:
    team: blue
spec:
  components:
    - name: front
      type: web
      properties:
        image: nginx
${properties.replace(/^/gm, "        ")}
      traits:
${traits.map((each) => `        - ${each}\n`).join("")}${rest}`;
}

/** The output preview of the last file. */
async function previewOf(files: Record<string, string>, part: PreviewPart = {}) {
  const { core, file, workspace } = projectOf({ ...definitions, ...files });
  const { text } = await new Previews(({ message }) => message).show(core, file, "output", part);
  const shown = (await shownObjects(core, file, part, text))!;
  assert.notEqual(shown.length, 0, text);
  const source = ({ uri, span }: Location) => workspace.file(uri)!.source.text.slice(span.start, span.end);
  const line = (place: Location) =>
    lineOf(workspace.file(place.uri), rangeOf(workspace.file(place.uri), place).start.line).trim();

  async function at(field: string) {
    assert.ok(text.includes(field), text);
    return (await originsAt(core, shown, text.indexOf(field), { link: source, line }))!;
  }
  return {
    text,
    hover: async (field: string) => (await at(field)).markdown,
    /** The lines that go to definition leads to. */
    targets: async (field: string) => (await at(field)).targets.map(line),
    async products(name: string, cursor: string) {
      const other = workspace.file(`file:///project/${name}`)!;
      const spans = await productsAt(core, shown, other, other.source.text.indexOf(cursor));
      return spans.map(({ start, end }) => text.slice(start, end).trim().replace(/\s+/g, " "));
    },
  };
}

const previewOfApp = (...args: Parameters<typeof application>) =>
  previewOf({ "app.yaml": application(...args) });

suite("Where a rendered field came from", () => {
  test("a property, a default, the context and a literal", async () => {
    const { hover, targets } = await previewOfApp("replicas: 3");
    assert.deepEqual(await targets("replicas: 3"), ["replicas: 3"]);
    assert.match(await hover("replicas: 3"), /From the property `replicas` of the component `front`/);
    assert.match(await hover("replicas: 3"), /the template of `web`.*`replicas: parameter.replicas`/);
    assert.match(await hover("owner:"), /From `context.name`, at front/);
    assert.deepEqual(await targets("kind: Web"), [`kind:       "Web"`]);
    assert.deepEqual(await (await previewOfApp("")).targets("replicas: 1"), ["replicas: *1 | int"]);
  });

  test("a property that repeats its default", async () => {
    assert.doesNotMatch(await (await previewOfApp("replicas: 1")).hover("replicas: 1"), /default/);
  });

  test("each part of an interpolation", async () => {
    assert.deepEqual(await (await previewOfApp("tag: nginx")).targets("image:"), [
      "image: nginx",
      "tag: nginx",
    ]);
    assert.match(await (await previewOfApp("")).hover("image:"), /the default of `parameter.tag`/);
  });

  test("equal values, through a loop, a filter, a helper definition and a call", async () => {
    const { hover } = await previewOfApp("ports: [80, 443, 443]\nargs: [serve]\nhosts: a,b");
    assert.match(await hover("443\n  - 443"), /From the property `ports\[1\]`/);
    assert.match(await hover("443\n  replicas"), /From the property `ports\[2\]`/);
    assert.doesNotMatch(await hover("serve\n  - serve"), /property/);
    assert.match(await hover("serve\n  cpu"), /From the property `args\[0\]`/);
    assert.match(await hover("host: B"), /From the property `hosts`/);
  });

  test("a struct that is passed on whole, with its defaults", async () => {
    const { hover } = await previewOfApp("env: [{name: A, value: x}, {name: B}]");
    assert.match(await hover("value: x"), /the property `env\[0\].value`/);
    assert.match(await hover("value: unset"), /the default of `parameter.env\[1\].value`/);
  });

  test("a condition and an index", async () => {
    const { hover } = await previewOfApp("debug: true\nsize: large");
    assert.match(await hover("logging:"), /Depends on the property `debug`/);
    assert.match(await hover("cpu:"), /From the property `size`[^]*`large: "2"`/);
  });

  test("a list that is not null, whose items do not depend on each other", async () => {
    const { hover } = await previewOf({
      "run.cue": trait(
        "run",
        "if parameter.all != null {patch: spec: run: parameter.all}\nparameter: all: *null | [...string]",
      ),
      "app.yaml": application("", ["{type: run, properties: {all: [first, second]}}"]),
    });
    assert.match(await hover("first"), /From the property `all\[0\]`/);
    assert.doesNotMatch(await hover("first"), /all\[1\]/);
  });

  test("the traits of an override produce only what they do themselves", async () => {
    const policies = `  policies:
    - {name: here, type: topology, properties: {clusters: [local]}}
    - {name: more, type: override, properties: {components: [{name: front, traits: [{type: copy}]}]}}
`;
    const app = application("", ["{type: scale, properties: {count: 3}}"], policies);
    const found = await (await previewOf({ "app.yaml": app })).products("app.yaml", "traits: [");
    assert.ok(
      found.some((each) => each.includes("of: 3")) && !found.includes("replicas: 3"),
      found.join("\n"),
    );
  });

  test("a keyed merge that moves elements, and a constraint on elements added later", async () => {
    const { hover } = await previewOfApp("env: [{name: A, value: x}, {name: B}]", [
      "{type: each, properties: {scope: pod}}",
      "{type: env, properties: {env: [{name: C, value: x}, {name: B, value: z}]}}",
    ]);
    assert.match(await hover("value: x"), /`env\[0\].value` of the component/);
    assert.doesNotMatch(await hover("value: x"), /trait/);
    assert.match(
      await hover("value: z"),
      /`env\[1\].value` of the trait `env`[^]*the patch of the trait `env`/,
    );
    assert.match(await hover("value: x\n  hosts"), /`env\[0\].value` of the trait/);
    assert.match(await hover("scope: pod\n    value: x\n  hosts"), /`scope` of the trait `each`/);
  });

  test("a patch that replaces a value with an equal one", async () => {
    const { hover } = await previewOfApp("replicas: 2", ["{type: force, properties: {count: 2}}"]);
    assert.match(await hover("replicas: 2"), /`count` of the trait `force`/);
    assert.doesNotMatch(await hover("replicas: 2"), /component/);
  });

  test("a JSON patch that inserts and moves", async () => {
    const operations = `[{op: add, path: /spec/args/0, value: x}, {op: move, from: /spec/replicas, path: /spec/size}]`;
    const { hover } = await previewOfApp("args: [x]\nreplicas: 4", [
      `{type: edit, properties: {operations: ${operations}}}`,
    ]);
    assert.match(await hover("x\n  - serve"), /`operations\[0\].value` of the trait `edit`/);
    assert.match(await hover("x\n  cpu"), /`args\[0\]` of the component/);
    assert.match(await hover("size: 4"), /`replicas` of the component[^]*`operations\[1\].from`/);
  });

  test("what a trait reads from the workload", async () => {
    const { targets } = await previewOfApp("replicas: 5", ["type: copy"]);
    assert.deepEqual(await targets("of: 5"), ["replicas: 5"]);
  });

  test("a merge patch, and a patch of an output", async () => {
    const { hover } = await previewOf({
      "merge.cue": trait("merge", "// +patchStrategy=jsonMergePatch\npatch: parameter\nparameter: {...}"),
      "mark.cue": trait("mark", "patchOutputs: copy: mark: parameter.text\nparameter: text: string"),
      "app.yaml": application("args: [x]", [
        "type: copy",
        "{type: merge, properties: {spec: {args: [x], cpu: null}}}",
        "{type: mark, properties: {text: seen}}",
      ]),
    });
    assert.match(await hover("x\n  env"), /`spec.args\[0\]` of the trait `merge`/);
    assert.match(await hover("mark: seen"), /`text` of the trait `mark`/);
  });

  test("a provider's result, a pattern, a key, and alternatives", async () => {
    const odd = `import "vela/base64"
odd: type: "component"
template: {
	encoded: base64.#Encode & {$params: parameter.image}
	output: {
		apiVersion: "v1"
		kind:       "Odd"
		secret:     encoded.$returns
		named: [Name=string]: tag: "\\(Name)-\\(parameter.tag)"
		named: one: {}
		keys: [for k, _ in parameter.map {"key-" + k}]
		port: parameter.probe.port
	}
	parameter: {
		image: string
		tag:   string
		map: [string]: int
		probe: {type: "tcp", port: *22 | int} | {
			type: "http"
			port: *80 | int
		}
	}
}
`;
    const app = application("tag: t\nmap: {a: 1}\nprobe: {type: http}").replace("type: web", "type: odd");
    const { hover, targets } = await previewOf({ "odd.cue": odd, "app.yaml": app });
    assert.deepEqual(await targets("secret:"), ["image: nginx"]);
    assert.deepEqual(await targets("tag: one-t"), ["tag: t"]);
    assert.match(await hover("key-a"), /the key of the property `map.a`/);
    assert.deepEqual(await targets("port: 80"), ["port: *80 | int"]);
  });

  test("a property that an input supplies", async () => {
    const inputs = "      inputs: [{from: built, parameterKey: properties.image}]\n";
    const app = application("", [], inputs).replace("image: nginx", "tag: t");
    const { hover } = await previewOf({ "app.yaml": app });
    assert.match(await hover("image: <"), /`image` of the component `front`, which is supplied later/);
  });

  test("a Terraform component", async () => {
    const bucket = `apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: bucket}
spec:
  schematic:
    terraform: {type: hcl, configuration: 'variable "image" {}'}
`;
    const app = application("").replace("type: web", "type: bucket");
    const { targets } = await previewOf({ "bucket.yaml": bucket, "app.yaml": app });
    assert.deepEqual(await targets("image: nginx"), ["image: nginx"]);
    assert.deepEqual(await targets("hcl:"), ["metadata: {name: bucket}"]);
  });

  test("KubeVela's metadata", async () => {
    const { hover, targets } = await previewOfApp("");
    assert.deepEqual(await targets("team: blue"), ["team: blue"]);
    assert.deepEqual(await targets("app.oam.dev/name"), ["name: shop"]);
    assert.match(await hover("workload.oam.dev/type"), /From KubeVela/);
  });

  test("an override, in one placement", async () => {
    const policies = `  policies:
    - {name: prod, type: topology, properties: {clusters: [local], namespace: prod}}
    - name: more
      type: override
      properties:
        components:
          - properties:
              replicas: 9
`;
    const files = { "app.yaml": application("replicas: 2", [], policies) };
    const { hover, targets, products } = await previewOf(files, { placement: "local/prod" });
    assert.deepEqual(await targets("replicas: 9"), ["replicas: 9"]);
    assert.match(await hover("replicas: 9"), /as overridden/);
    assert.match(await hover("namespace: prod\nspec"), /for this placement/);
    assert.deepEqual(await products("app.yaml", "replicas: 9"), ["replicas: 9"]);
    assert.deepEqual(await products("app.yaml", "replicas: 2"), []);
  });

  test("a definition alone", async () => {
    const { core, workspace } = projectOf(definitions);
    const file = workspace.file("file:///project/scale.cue")!;
    const { text } = await new Previews(String).show(core, file, "output");
    const shown = (await shownObjects(core, file, {}, text))!;
    const at = (field: string) =>
      originsAt(core, shown, text.lastIndexOf(field), { link: () => "", line: () => "" });
    assert.match((await at("replicas:"))!.markdown, /the sample for `parameter.count`[^]*the patch of/);
    assert.match((await at("image:"))!.markdown, /the stand-in workload/);
    assert.deepEqual((await at("image:"))!.targets, []);
  });

  test("users' text stays text", async () => {
    const raw = `raw: type: "component"\ntemplate: {output: parameter, parameter: {...}}\n`;
    const app = application('apiVersion: v1\nkind: A\n"`[a](b)": 1').replace("type: web", "type: raw");
    const { hover } = await previewOf({ "raw.cue": raw, "app.yaml": app });
    assert.ok((await hover("`[a](b)")).includes('the property `` ["`[a](b)"] `` of'));
  });

  test("nothing, in a preview that is out of date", async () => {
    const { text } = await previewOfApp("replicas: 3");
    for (const now of [application("replicas: 4"), application("replicas: many"), ""]) {
      const { core, file } = projectOf({ ...definitions, "app.yaml": now });
      assert.equal(await shownObjects(core, file, {}, text), undefined);
    }
  });
});

suite("What the cursor produces", () => {
  test("a property, or all that is under it", async () => {
    const { products } = await previewOfApp("debug: true\nenv:\n  - name: A\n    value: x");
    assert.deepEqual(await products("app.yaml", "value: x"), ["value: x"]);
    assert.deepEqual(await products("app.yaml", "env:"), ["env: - name: A value: x"]);
    assert.deepEqual(await products("app.yaml", "debug"), ["logging: verbose"]);
    assert.deepEqual(await products("app.yaml", "team"), ["team: blue"]);
  });

  test("a trait, and an anchor", async () => {
    const { products } = await previewOfApp("<<: &shared {tag: v2}", [
      "{type: scale, properties: {count: 7}}",
    ]);
    assert.deepEqual(await products("app.yaml", "type: scale"), ["replicas: 7"]);
    assert.deepEqual(await products("app.yaml", "tag: v2"), ["image: example.com/nginx:v2"]);
  });

  test("a line of a template, a helper and a parameter", async () => {
    const { products } = await previewOfApp("debug: true\nports: [443]");
    assert.deepEqual(await products("web.cue", "owner:"), ["owner: front"]);
    assert.deepEqual(await products("web.cue", "let registry"), ["image: example.com/nginx:latest"]);
    assert.deepEqual(await products("web.cue", "containerPort: number"), ["ports: - 443"]);
    assert.deepEqual(await products("web.cue", "if parameter.debug"), ["logging: verbose"]);
    assert.deepEqual(await products("web.cue", "replicas: *1"), ["replicas: 1"]);
    assert.deepEqual(await products("web.cue", `large: "2"`), []);
  });
});

suite("Two patches that clash", () => {
  async function clashes(...args: Parameters<typeof application>) {
    const { core, file, workspace } = projectOf({ ...definitions, "app.yaml": application(...args) });
    const source = ({ uri, span }: Location) => workspace.file(uri)!.source.text.slice(span.start, span.end);
    return (await diagnoseFile(core, file))
      .filter(({ code }) => code === "patch-conflict")
      .map(({ severity, location, message, related }) => ({
        text: `${severity} on ${source(location)}: ${message}`,
        related: related!.map(({ location }) => source(location)),
      }));
  }
  const scale = (type: string, count: number) => `{type: ${type}, properties: {count: ${count}}}`;

  test("with an earlier trait", async () => {
    assert.deepEqual(await clashes("", [scale("scale", 2), scale("scale", 3)]), [
      {
        text:
          "error on scale: scale: The patch sets spec.replicas to 3 (from the property count of the second trait scale), " +
          "but it is already 2 (from the property count of the first trait scale).",
        related: ["2", "parameter.count", "3", "parameter.count"],
      },
    ]);
  });

  test("in an element that a keyed merge has moved", async () => {
    const [{ text }] = await clashes("env: [{name: A, value: a}, {name: B, value: b}]", [
      "{type: env, properties: {env: [{name: B, value: c}, {name: C, value: d}]}}",
    ]);
    assert.match(text, /env\[1\].value to "c" \(from the property env\[0\].value of the trait env\)/);
    assert.match(text, /already "b" \(from the property env\[1\].value of the component front\)/);
  });

  test("a later patch that leaves a trait's property without effect", async () => {
    const [{ text }] = await clashes("", [scale("scale", 2), scale("force", 3)]);
    assert.match(text, /^info on force: .*in place of 2 \(from the property count of the trait scale\)/);
  });

  test("not where the component is overridden, the values agree, or the property still counts", async () => {
    assert.deepEqual(await clashes("replicas: 2", ["type: copy", scale("force", 3)]), []);
    assert.deepEqual(await clashes("", [scale("scale", 2), scale("force", 2)]), []);
    assert.deepEqual(await clashes("", [scale("scale", 2), "type: copy", scale("force", 3)]), []);
  });
});
