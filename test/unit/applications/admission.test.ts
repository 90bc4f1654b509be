import { checkDiagnostics } from "../../support/core";
import { application, definition } from "../../support/sources";
import { check, withSteps } from "./support";

const checkObjects = (lines: string) =>
  check(`
  components:
    - name: a
      type: ref-objects
      #     ^^^^^^^^^^^ info needs-cluster
      properties:
        objects:${lines}`);

suite("what the webhook refuses", () => {
  test("a revision in an override", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: shop}}
  policies:
    - name: p
      type: override
      properties:
        components:
          - name: a
            type: web@v1
    #             ^^^^^^ error invalid-application: cannot name a revision
            properties: {image: shop}
            traits: [{type: service@v1}]
    #                       ^^^^^^^^^^ error invalid-application`));

  test("ref-objects without properties", () =>
    check(`
  components:
    - {name: a, type: ref-objects}
    #                 ^^^^^^^^^^^ error invalid-application: without properties`));

  test("an object without a resource", () =>
    checkObjects(`
          - name: x
    #       ^^^^^^^ error invalid-application: without a resource
          - {kind: Secret, apiVersion: v1}
    #        ^^^^^^^^^^^^ error invalid-application: LegacyObjectTypeIdentifier`));

  test("a name together with labels", () =>
    checkObjects(`
          - {resource: secret, name: x, labelSelector: {}}
    #                                   ^^^^^^^^^^^^^ error invalid-application: together with name`));

  test("an unknown field of ref-objects", () =>
    checkObjects(`
          - {resorce: secret}
    #        ^^^^^^^ error unknown-property: Did you mean resource?
        colour: red
    #   ^^^^^^ error unknown-property: It takes objects, urls`));

  test("a value of ref-objects that does not decode, or a group with a version", () =>
    checkObjects(`
          - {resource: secret, labelSelector: {matchLabels: {a: b}}}
    #                                          ^^^^^^^^^^^ error invalid-application: directly below labelSelector
          - {resource: deployment, group: apps/v1}
    #                                     ^^^^^^^ error invalid-application: without its version
          - secret
    #       ^^^^^^ error invalid-application: must be a map`));

  test("a wrong type under an override, unless it cannot make up another property", () => {
    const checkWith = (other: string, mark: string) =>
      checkDiagnostics({
        "c.cue": definition(
          "component",
          "c",
          `output: {apiVersion: "a.io/v1", kind: "A"}\nparameter: {a: int, b: ${other}}`,
        ),
        "t.cue": definition("trait", "t", "patch: spec: {}\nparameter: m: int"),
        "app.yaml": application(`
  components:
    - name: a
      type: c
      properties: {a: 1}
      traits:
        - {type: t, properties: {m: later}}${mark}
  policies:
    - {name: here, type: topology, properties: {clusters: [local]}}
    - name: p
      type: override
      properties: {components: [{properties: {b: x}, traits: [{type: t, properties: {m: 1}}]}]}`),
      });
    const mark = "\n    #                               ^^^^^ error invalid-property";
    return Promise.all([checkWith("string", mark), checkWith('string & =~"^x"', "")]);
  });

  test("but not what Go decodes", () =>
    checkObjects(`
          - {Resource: secret, kind: Secret, selector: {a: b}}
          - {resource: secret, name: "", labelSelector: {a: b}}`));

  test("the name that an unnamed step gets", () =>
    check(
      withSteps(`
      - {name: step-1, type: suspend}
    #          ^^^^^^ error duplicate-name: a step that has none
      - {type: suspend}
      - {name: step-2, type: suspend}`),
    ));
});
