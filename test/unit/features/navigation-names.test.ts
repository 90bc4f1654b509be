import { application } from "../../support/language";
import { checkReferences, checkRefusal, checkRename } from "../../support/navigation";

const patch = (name: string) => `\npolicies: [{type: override, properties: {components: [{name: ${name}}]}}]`;

suite("the names in an Application", () => {
  const sources = {
    "a component":
      "components: [{name: «$0db»}, {name: b, dependsOn: [«db»]}]\n" +
      "workflow: {steps: [{name: db, type: apply-component, properties: {component: «db»}}]}" +
      patch("«db»"),
    "a component, from an exception":
      "components: [{name: «db»}]\nworkflow: {steps: [{type: apply-remaining, properties: {exceptions: [«$0db»]}}]}",
    "a step, from a use": "workflow: {steps: [{subSteps: [{name: «a»}]}, {dependsOn: [«$0a»]}]}",
    "a policy":
      "policies: [{name: «$0p», type: topology}]\nworkflow: {steps: [{type: deploy, properties: {policies: [«p»]}}]}",
    "a topology to export to":
      "policies: [{name: «$0p», type: topology}]\nworkflow: {steps: [{type: export-data, properties: {topology: «p»}}]}",
    "a component whose endpoints are collected":
      "components: [{name: «$0a»}]\nworkflow: {steps: [{type: collect-service-endpoints, properties: {components: [«a»]}}]}",
    "an output": "components: [{outputs: [{name: «$0url»}]}, {inputs: [{from: «url»}]}]",
  };
  for (const [title, spec] of Object.entries(sources)) {
    test(`references to ${title}`, () => checkReferences(application(spec)));
    test(`renaming ${title}`, () => checkRename(application(spec), "other"));
  }

  test("references include what a rename leaves to the user", () => {
    const environment = application(
      "policies: [{name: p, type: env-binding, properties: {envs: [{name: «$0test»}]}}]\n" +
        "workflow: {steps: [{type: deploy2env, properties: {env: «test»}}]}",
    );
    checkReferences(environment);
    checkRefusal(environment, "other", /by hand/);
    checkReferences(
      application("workflow: {steps: [{name: «$0a»}, {if: «status.a.failed»}, {if: status.ab.failed}]}"),
    );
    checkReferences(
      application(
        "components: [{name: «$0db»}]\n" +
          "workflow: {steps: [{name: a, type: apply-component, properties: {component: «db»}}, {dependsOn: [«db»]}]}",
      ),
    );
  });

  test("a Workflow resource follows", () =>
    checkRename(
      {
        "app.yaml": application("components: [{name: «$0db»}]\nworkflow: {ref: w}"),
        "w.yaml":
          "apiVersion: core.oam.dev/v1alpha1\nkind: Workflow\nmetadata: {name: w}\n" +
          "steps: [{type: apply-component, properties: {component: «db»}}]",
      },
      "store",
    ));
  test("quotes stay, and come where YAML needs them", () =>
    checkRename(
      application("components: [{name: $0a}, {dependsOn: ['a']}]"),
      "123",
      application(`components: [{name: "123"}, {dependsOn: ['123']}]`),
    ));
  test("the part of an output stays", () =>
    checkRename(
      application("components: [{outputs: [{name: «$0db»}]}, {inputs: [{from: «db».host}]}]"),
      "x",
    ));

  const refused = (title: string, spec: string, name: string, reason: RegExp) =>
    test(`refused: ${title}`, () => checkRefusal(application(spec), name, reason));
  refused("a name that is taken", "components: [{name: $0a}, {name: b}]", "b", /Another component/);
  refused(
    "an anchor shares it",
    "components: [{name: &n $0a, properties: {host: *n}}]",
    "b",
    /properties.host/,
  );
  test("refused: it would hide a Policy resource that a step lists", () =>
    checkRefusal(
      {
        "p.yaml": "apiVersion: core.oam.dev/v1alpha1\nkind: Policy\nmetadata: {name: far}\ntype: topology",
        "app.yaml": application(
          "policies: [{name: $0p}]\nworkflow: {steps: [{type: deploy, properties: {policies: [far]}}]}",
        ),
      },
      "far",
      /Another policy/,
    ));
  test("an alias that refers to it follows by itself", () =>
    checkRename(application("components: [{name: &n «$0a»}, {name: b, dependsOn: [*n]}]"), "c"));
  refused("no Kubernetes name", "components: [{name: $0a}]", "A_b", /lower-case/);
  refused("a pattern finds it", "components: [{name: $0web}]" + patch("we"), "x", /in full/);
  refused("a pattern would find it", "components: [{name: $0a}, {name: db}]" + patch("db"), "db2", /patch/);
  refused("its patch would find more", "components: [{name: $0x}, {name: db2}]" + patch("x"), "db", /patch/);
  refused("a condition", "workflow: {steps: [{name: $0a}, {if: status.a.failed}]}", "b", /if mentions a/);
});
