import { checkDiagnostics } from "../../support/core";
import { check, checkFixed, checkProperties, definitions, withProperties } from "./support";

suite("an Application's properties", () => {
  test("a misspelt one is flagged at any depth", () =>
    checkProperties(`
        image: shop
        replicaz: 2
      # ^^^^^^^^ warning unknown-property: Did you mean replicas?
        env: [{name: A, valeu: b}]
      #                 ^^^^^ warning unknown-property: env[0].valeu`));

  test("a misspelt required one gives one message, where it can be mended", () =>
    checkProperties(`
        imagee: shop
      # ^^^^^^ error unknown-property: Did you mean image?`));

  test("one that a closed struct refuses is an error", () =>
    checkProperties(`
        image: shop
        probe: {pth: /}
      #         ^^^ error unknown-property: Did you mean path?`));

  test("an open struct takes any field but a slip", () =>
    checkProperties(`
        image: shop
        extra: {anything: 1, collour: red}
      #                      ^^^^^^^ warning unknown-property`));

  test("one that the template reads without declaring it is left alone", () =>
    checkProperties("\n        image: shop\n        legacy: /srv"));

  test("one that is indented too little is sent to its parent", () =>
    checkProperties(`
        image: shop
        colour: red
      # ^^^^^^ warning unknown-property: belong under extra`));

  test("a conditional one counts only under its condition", async () => {
    await checkProperties("\n        image: shop\n        store: {type: cloud, bucket: b}");
    await checkProperties(`
        image: shop
        store: {type: disk, bucket: b}
      #                     ^^^^^^ warning unknown-property: only if type == "cloud"`);
  });

  test("the traits after a faulty component are checked too", () =>
    check(`
  components:
    - name: a
      type: web
      properties: {image: 1}
      #                   ^ error invalid-property: must be a string
      traits:
        - {type: scale, properties: {wait: soon}}
        #                                  ^^^^ error invalid-property: must be an integer`));

  test("a required one that nothing reads is a warning", () =>
    check(`
  components:
    - name: a
      type: web
      properties: {image: shop}
      traits:
        - type: auto
        #       ^^^^ warning missing-property: owner`));

  test("one that an override supplies is not missing", () =>
    check(`
  components: [{name: a, type: web}]
  policies:
    - {name: o, type: override, properties: {components: [{name: a, properties: {image: shop}}]}}`));

  test("an override's are checked against its target, though no step uses it", () =>
    check(`
  components: [{name: a, type: web, properties: {image: shop}}]
  policies:
    - name: o
      type: override
      properties:
        components:
          - name: a
            properties: {replicas: many, cpuu: "1"}
            #                      ^^^^ warning invalid-property
            #                            ^^^^ warning unknown-property: web has no property cpuu
            traits: [{type: scale, properties: {waitt: 1}}]
            #                                   ^^^^^ warning unknown-property
  workflow: {steps: [{name: d, type: deploy, properties: {policies: []}}]}`));

  test("a Policy resource is checked against the Applications that name it", () =>
    checkDiagnostics({
      ...definitions,
      "app.yaml": `apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: shop}
spec:
  components: [{name: a, type: web, properties: {image: shop}}]
  workflow: {steps: [{name: d, type: deploy, properties: {policies: [big]}}]}`,
      "big.yaml": `apiVersion: core.oam.dev/v1alpha1
kind: Policy
metadata: {name: big}
type: override
properties:
  components:
    - {name: a, properties: {replica: 9, image: 1}}
    #                        ^^^^^^^ warning unknown-property
    #                                           ^ error invalid-property`,
    }));

  test("YAML's surprises are flagged where they can change the meaning", () =>
    checkProperties(`
        image: shop
        debug: off
        tag: no
      #      ^^ warning yaml-surprise: the boolean false
        replicas: 010
      #           ^^^ warning yaml-surprise: octal, which is 8
        fileMode: 0644
      #           ^^^^ hint yaml-surprise: 420
        extra: {on: 1.10}
      #         ^^ warning yaml-surprise: the key on as "true"
      #             ^^^^ warning yaml-surprise: the number 1.1`));

  test("a surprise of the wrong type is explained in the error", () =>
    checkProperties(`
        image: off
      #        ^^^ error invalid-property: YAML reads off as the boolean false`));

  for (const [title, written, fixed] of [
    ["a misspelt name", "\n        imgae: shop", "image: shop"],
    ["a quoted name", ' {"imgae": shop}', '{"image": shop}'],
    ["a number for a string", "\n        image: 1.10", 'image: "1.10"'],
    ["a string for a number", '\n        image: shop\n        replicas: "2"', "replicas: 2"],
    ["a misspelt choice", "\n        image: shop\n        pull: never", "pull: Never"],
    ["an octal number", "\n        image: shop\n        replicas: 010", "replicas: 10"],
    ["a missing property", "\n        replicas: 2 # two", 'replicas: 2 # two\n        image: ""'],
    ["a missing property in flow style", " {replicas: 2}", '{replicas: 2, "image": ""}'],
    ["empty properties", "", 'properties:\n        image: ""'],
    [
      "a missing property of an element",
      "\n        image: a\n        env:\n          - value: b",
      '- value: b\n            name: ""',
    ],
  ])
    test(`a fix mends ${title}`, () => checkFixed(withProperties(written), fixed));

  test("a fix adds properties where there are none", () =>
    checkFixed(
      "\n  components:\n    - name: a\n      type: web",
      'type: web\n      properties:\n        image: ""',
    ));
});

suite("an Application's own fields", () => {
  test("a misspelt one is flagged, and what it hides is not", () =>
    check(`
  components:
    - name: a
      type: web
      propertes: {image: shop}
    # ^^^^^^^^^ error unknown-field: Did you mean properties?
      trait: []
    # ^^^^^ warning unknown-field: Did you mean traits?
  workflow: {mode: {steps: dag}}
  #                        ^^^ warning unknown-field: Did you mean DAG?`));

  test("a property beside properties is sent there", () =>
    check(`
  components:
    - name: a
      type: web
      image: shop
    # ^^^^^ error unknown-field: belong under properties`));

  test("a required one must be there", () =>
    check(`
  components:
    - {name: a, type: web, properties: {image: shop}, outputs: [{name: x}]}
    #                                                            ^^^^^^^ error invalid-application: valueFrom is required`));
});
