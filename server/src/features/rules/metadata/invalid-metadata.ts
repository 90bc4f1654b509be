import type { Problem } from "../../../base/problem";
import { nearestTo } from "../../../base/spelling";
import { isAnnotationKey, isLabelKey, isLabelValue, isObjectName } from "../../../kubernetes/name-syntax";
import { storedKey } from "../../../vela/definition/attributes";
import {
  inside,
  type Setting,
  settingAt,
  type Written,
  writtenMetadata,
} from "../../../vela/definition/written";
import { type Definition, statusBlocks } from "../../../vela/model";
import { isAtLeast, type Version } from "../../../vela/version";
import type { Rule } from "../rule";
import { policyTemplateFaults } from "./policy-template";
import { changing, invalid, textOf } from "./settings";
import { workloadFaults } from "./workload";

export const invalidMetadata: Rule = {
  code: "invalid-metadata",
  severity: "error",
  summary: "KubeVela or Kubernetes refuses the definition's metadata.",
  details: `A definition passes three checks, and \`vela def vet\` makes only the first.

- **The command line** wants one metadata field with a known \`type\`, a \`template\` in braces, and only attributes that
  this kind of definition has. Before 1.10.4 it takes status blocks only as strings.
- **The API server** wants a name, labels and annotation keys of Kubernetes' syntax, and an \`apiVersion\` that it serves.
- **The webhook** wants a \`version\` of three numbers and no revision annotation beside it, a workload that exists and whose
  \`type\` and \`definition\` agree, a template or \`definitionRef\` in a trait, and a CUE template in a policy. A \`global\` policy needs
  \`scope: "Application"\` and a default for every field of \`parameter\`, even a hidden one. If it reads \`context\`, it
  must declare it.

An unknown \`stage\` is admitted, but fails every Application that uses the trait. A policy of an unknown \`scope\` never runs.`,
  example: {
    "labelled.cue": `labelled: {
	type: "trait"
	attributes: version: "v1.2"
}
template: patch: metadata: labels: team: "shop"
`,
  },

  check: policyTemplateFaults,

  *checkDefinition(definition, { version, kinds }) {
    const written = writtenMetadata(definition);
    yield* names(definition, written);
    yield* apiVersion(definition, written, version);
    yield* choice(settingAt(written.spec, "schematic", "terraform", "type"), ["hcl", "json", "remote"]);
    if (!isAtLeast(version, "1.10.4")) yield* statusStructs(written, version);
    if (isAtLeast(version, "1.10") && definition.kind !== "workload") yield* ownVersion(written);
    if (definition.kind === "component") yield* workloadFaults(written, kinds);
    if (definition.kind === "trait") yield* trait(definition, written);
    if (definition.kind === "policy" && isAtLeast(version, "1.11")) yield* policy(definition, written);
  },
};

/** Helm may add what seems to be missing, and an expression's stand-in is no real value. */
function isTemplated({ form }: Definition): boolean {
  return form.language === "yaml" && form.templated;
}

const wordSyntax = "at most 63 letters, digits, -, _ and ., with a letter or digit at each end";

function* names(definition: Definition, { labels, annotations }: Written): Iterable<Problem> {
  const { name, location, form } = definition;
  if (isTemplated(definition)) return;
  if (name !== "" && !name.includes("{{") && !isObjectName(name)) {
    const syntax = "lower-case letters, digits, - and ., with a letter or digit at each end";
    yield invalid(location, `Kubernetes refuses the name ${JSON.stringify(name)}. It takes ${syntax}.`);
  }
  for (const setting of [...labels, ...annotations]) {
    const isLabel = labels.includes(setting);
    const noun = isLabel ? "label" : "annotation";
    const key = form.language === "cue" ? storedKey(setting.key) : setting.key;
    const value = textOf(setting);
    if (!key.includes("{{") && !(isLabel ? isLabelKey(key) : isAnnotationKey(key))) {
      const stored = key === setting.key ? "" : `KubeVela stores this as ${key}, and `;
      const syntax = `an optional domain and one slash, then ${wordSyntax}`;
      yield invalid(setting.keyLocation, `${stored}Kubernetes refuses that ${noun} key. It takes ${syntax}.`);
    } else if (isLabel && value !== undefined && !isLabelValue(value)) {
      yield invalid(
        setting.valueLocation,
        `Kubernetes refuses this value of the label ${setting.key}. It takes ${wordSyntax}.`,
      );
    } else if (form.language === "yaml" && ["boolean", "number"].includes(typeof setting.value)) {
      yield invalid(setting.valueLocation, `The ${noun} ${key} must be a string. Put its value in quotes.`);
    }
  }
}

function* apiVersion({ form, kind }: Definition, { top }: Written, version: Version): Iterable<Problem> {
  const setting = form.language === "yaml" ? settingAt(top, "apiVersion") : undefined;
  const current = "core.oam.dev/v1beta1";
  const hasOlder = kind === "workload" || !isAtLeast(version, "1.9");
  const value = textOf(setting);
  if (!setting || !value || value === current || (hasOlder && value === "core.oam.dev/v1alpha2")) return;
  const message = `KubeVela ${version} does not serve ${value}. Definitions are in ${current}.`;
  // Such a file was most likely written for an older release, which the setting has yet to be told.
  yield { ...invalid(setting.valueLocation, message, changing(setting, current)), severity: "warning" };
}

function* choice(setting: Setting | undefined, choices: readonly string[]): Iterable<Problem> {
  const value = textOf(setting);
  if (!setting || !value || choices.includes(value)) return;
  const meant =
    nearestTo(value, choices) ?? choices.find((each) => each.toLowerCase().startsWith(value.toLowerCase()));
  const advice = meant ? `Did you mean ${meant}?` : `It takes ${choices.join(", ")}.`;
  const message = `There is no ${setting.key} ${JSON.stringify(value)}. ${advice}`;
  yield invalid(setting.valueLocation, message, meant ? changing(setting, meant) : []);
}

function* statusStructs({ spec }: Written, version: Version): Iterable<Problem> {
  for (const { key, keyLocation, field } of inside(spec, "status")) {
    if (field?.value.kind !== "struct" || !statusBlocks.some((block) => block === key)) continue;
    yield invalid(
      keyLocation,
      `KubeVela ${version} takes ${key} only as a string, as in #"""…"""#. Structs came with 1.10.4.`,
    );
  }
}

function* ownVersion({ spec, annotations }: Written): Iterable<Problem> {
  const setting = settingAt(spec, "version");
  const value = textOf(setting);
  if (!setting || !value) return;
  if (!/^[+-]?\d+(?:\.[+-]?\d+){2}$/.test(value)) {
    const [, major, minor = "0", patch = "0"] = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?$/i.exec(value) ?? [];
    const fixes = major ? changing(setting, `${major}.${minor}.${patch}`) : [];
    yield invalid(
      setting.valueLocation,
      `version must be three numbers, as in 1.2.0, not ${JSON.stringify(value)}.`,
      fixes,
    );
  }
  const revision = settingAt(annotations, "definitionrevision.oam.dev/name");
  if (revision && textOf(revision))
    yield invalid(
      revision.keyLocation,
      "KubeVela refuses this annotation together with version. Keep one of them.",
    );
}

function* trait(definition: Definition, { spec }: Written): Iterable<Problem> {
  yield* choice(settingAt(spec, "stage"), ["PreDispatch", "DefaultDispatch", "PostDispatch"]);
  if (lacksTemplate(definition) && !settingAt(spec, "definitionRef", "name")?.value)
    yield invalid(definition.location, "A trait needs spec.schematic.cue.template or spec.definitionRef.");
}

function* policy(definition: Definition, { spec }: Written): Iterable<Problem> {
  if (lacksTemplate(definition) && !settingAt(spec, "schematic", "cue", "template"))
    yield invalid(definition.location, "A policy needs spec.schematic.cue.template.");
  const scope = settingAt(spec, "scope");
  const global = settingAt(spec, "global");
  const isGlobal = global?.value === true;
  // The webhook looks at the scope only if the policy is global.
  for (const found of choice(scope, ["Application"]))
    yield isGlobal
      ? found
      : { ...found, severity: "warning", message: `The policy will never run. ${found.message}` };
  if (global && isGlobal && (scope === undefined || scope.value === "") && !isTemplated(definition))
    yield invalid(global.keyLocation, 'A global policy needs scope: "Application".');
}

/** Of the CUE form, reading it has already said so. */
function lacksTemplate(definition: Definition): boolean {
  return definition.form.language === "yaml" && definition.template === undefined && !isTemplated(definition);
}
