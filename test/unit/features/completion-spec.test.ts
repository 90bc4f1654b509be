import {
  checkAccepted,
  checkCompletion,
  checkHover,
  checkHoverHas,
  checkOffered,
  yamlDefinition,
} from "../../support/language";

const trait = (spec: string) => yamlDefinition(spec).replace("ComponentDefinition", "TraitDefinition");
const template = "schematic:\n  cue:\n    template: |\n      patch: {}";

suite("completion in the spec of a YAML definition", () => {
  test("a key above the template", () =>
    checkAccepted(trait(`pod$0\n${template}`), "podDisruptive", "podDisruptive: "));
  test("a key below the template", () =>
    checkAccepted(trait(`${template}\npod$0`), "podDisruptive", "podDisruptive: "));
  test("the keys of its kind that are not written", () =>
    checkOffered(yamlDefinition(`${template}\n$0`), ["workload", "status"], ["schematic", "podDisruptive"]));
  test("further down", () =>
    checkCompletion(trait("status:\n  $0"), ["healthPolicy", "customStatus", "details"]));
  test("a value", () =>
    checkCompletion(trait("stage: $0"), ["PreDispatch", "DefaultDispatch", "PostDispatch"]));
  test("an item", () => checkAccepted(trait("appliesToWorkloads:\n  - $0"), "jobs.batch", "- jobs.batch"));
  test("not in a comment", () => checkCompletion(trait("# see $0\nstage: PreDispatch"), []));
  test("not in metadata", () => checkCompletion(trait(template).replace("name: web", "name: web\n  $0"), []));
});

suite("hover in the spec of a YAML definition", () => {
  test("a key", () =>
    checkHoverHas(trait("applies$0ToWorkloads: []"), "The workloads that the trait is meant for"));
  test("a key further down", () =>
    checkHoverHas(trait("status:\n  health$0Policy: |\n    isHealth: true"), "Sets isHealth"));
  test("in the words of this form", () =>
    checkHoverHas(trait(template.replace("cue", "c$0ue")), "Holds the template"));
  test("not an unknown key", () => checkHover(trait("oth$0er: 1"), []));
});
