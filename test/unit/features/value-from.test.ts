import { application, checkHoverHas, definition } from "../../support/language";
import { checkDefinition, checkReferences, checkRefusal, checkRename } from "../../support/navigation";

const web = (key: string) => definition(`output: {}\noutputs: ${key}: {apiVersion: "v1", kind: "Service"}`);
const count = (template: string) => definition(template, "workflow-step").replace("web", "count");
const component = (from: string) =>
  application(`components:\n  - name: a\n    type: web\n    outputs:\n      - valueFrom: ${from}`);
const step = (from: string) =>
  application(`workflow: {steps: [{type: count, outputs: [{valueFrom: ${from}}]}]}`);

suite("A name in a valueFrom", () => {
  test("is explained", () =>
    checkHoverHas(
      { files: { "web.cue": web("svc"), "app.yaml": component("outputs.svc.spec.cluster$0IP") } },
      "clusterIP is the IP address",
    ));

  test("leads to its key of outputs", () =>
    checkDefinition({ "web.cue": web("«svc»"), "app.yaml": component(`'"a" + outputs.s$0vc.kind'`) }));
  test("leads to a field of a step's template", () =>
    checkDefinition({ "count.cue": count("total: «all»: 1"), "app.yaml": step("total.$0all") }));
  test("leads from a Workflow to the component of its user", () =>
    checkDefinition({
      "web.cue": web("«svc»"),
      "app.yaml": application("components: [{name: a, type: web}]\nworkflow: {ref: w}"),
      "w.yaml":
        "apiVersion: core.oam.dev/v1alpha1\nkind: Workflow\nmetadata: {name: w}\n" +
        "steps: [{type: apply-component, properties: {component: a}, outputs: [{valueFrom: outputs.$0svc}]}]",
    }));

  test("is among the references", () =>
    checkReferences({ "web.cue": web("«$0svc»"), "app.yaml": component("outputs.«svc».svc") }));

  test("follows a rename, which can start there", () => {
    checkRename({ "count.cue": count("«$0total»: all: 1"), "app.yaml": step("«total».all") }, "sum");
    checkRename({ "count.cue": count("parameter: «n»: int"), "app.yaml": step("parameter.«$0n»") }, "m");
  });
  test("is quoted as its YAML allows", () => {
    for (const [before, after] of [
      ["outputs.svc.kind", 'outputs."in-door".kind'],
      ['outputs["svc"]', 'outputs["in-door"]'],
      ['"outputs.svc"', '"outputs.\\"in-door\\""'],
      ["|\n          outputs.svc", '|\n          outputs."in-door"'],
    ])
      checkRename({ "web.cue": web("$0svc"), "app.yaml": component(before) }, "in-door", {
        "web.cue": web('"in-door"'),
        "app.yaml": component(after),
      });
  });
  test("does not become one of YAML's booleans", () =>
    checkRename({ "count.cue": count("$0total: 1"), "app.yaml": step("total") }, "on", {
      "count.cue": count("on: 1"),
      "app.yaml": step('"on"'),
    }));
  test("is not captured by a name of the expression", () => {
    const files = (from: string) => ({ "count.cue": count("$0total: 1"), "app.yaml": step(from) });
    checkRefusal(files("'[for x in [1] {x + total}]'"), "x", /already uses the name x/);
    checkRefusal(files("len(total)"), "len", /already uses the name len/);
  });
  test("does not take the key of a trait, nor one that a deploy step fails on", () => {
    const files = {
      "web.cue": web("$0svc"),
      "lock.cue": definition("outputs: lock: {}", "trait").replace("web", "lock"),
      "app.yaml": application(
        "components: [{name: a, type: web, traits: [{type: lock}], outputs: [{valueFrom: outputs.svc}]}]\n" +
          "policies: [{name: here, type: topology, properties: {}}]",
      ),
    };
    checkRefusal(files, "lock", /another field lock/);
    checkRefusal(files, "a-b", /a deploy step would fail/);
  });
  test("cannot be quoted where it is bare", () =>
    checkRefusal({ "count.cue": count("$0total: 1"), "app.yaml": step("total + 1") }, "a-b", /app.yaml:\d+/));
});
