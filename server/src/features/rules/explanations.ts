/** The pages of the diagnostics that come from reading or evaluating, not from a rule. */
import type { ProblemCode } from "../../base/codes";
import type { Severity } from "../../base/problem";
import { caseExplanations } from "./case-explanations";
import { catalogExplanations } from "./catalog-explanations";
import { applicationExample, cueExample, statusExample } from "./example";
import { impactExplanations } from "./impact-explanations";
import type { Explanation } from "./rule";

const note = cueExample(
  "component",
  'output: {apiVersion: "example.com/v1", kind: "Note", text: parameter.text}\nparameter: text: string',
);
const trait = (template: string): Record<string, string> => ({
  "extra.cue": `extra: type: "trait"\ntemplate: {\n\t${template}\n}\n`,
});
const noteWith = (rest: string, more: Record<string, string> = {}): Record<string, string> =>
  applicationExample(`components:\n  - {name: a, type: example, properties: {text: hello}${rest}}`, {
    ...note,
    ...more,
  });

function page(
  code: ProblemCode,
  severity: Severity,
  summary: string,
  details: string,
  example?: Explanation["example"],
): Explanation {
  return { code, severity, summary, details, example };
}

export const explanations: readonly Explanation[] = [
  ...caseExplanations,
  ...catalogExplanations,
  ...impactExplanations,
  page(
    "cluster-warning",
    "warning",
    "It was applied, with a remark.",
    "`vela-ls apply` passes on the warnings of the API server and of webhooks, and says when a changed definition starts no new revision.",
  ),
  page(
    "not-applied",
    "error",
    "`vela-ls apply` did not write this.",
    "The message says why, and which flag overrides that, if any. See [Applying](../applying.md).",
  ),
  page(
    "not-healthy",
    "error",
    "It was applied, but did not become healthy.",
    "`vela-ls apply --wait` saw the Application fail, or ran out of time. For a definition, no controller answered; without `--wait` that is a warning.",
  ),
  page(
    "cluster-refusal",
    "error",
    "The cluster refused this when it was applied.",
    "The words are those of an admission webhook, the API server or the controller. It stays until you edit that part or apply again. See [Applying](../applying.md).",
  ),
  page(
    "syntax-error",
    "error",
    "The CUE, YAML or HCL cannot be parsed.",
    "Previews keep their last good result meanwhile. Hover, completion and most rules go on working.",
    cueExample("component", 'output: {kind: "Note", text: ]}'),
  ),
  page(
    "duplicate-key",
    "warning",
    "A YAML key is repeated.",
    "The last one wins, and the earlier value is lost.",
    applicationExample("components: []\ncomponents: []"),
  ),
  page(
    "too-complex",
    "error",
    "A document or a result is past a limit.",
    "The [limits](../limits.md) lie far above real files. Other files go on working.",
    applicationExample(`components: ${"[".repeat(201)}${"]".repeat(201)}`),
  ),
  page(
    "unreadable-file",
    "error",
    "The file is no text, too large, or may not be read.",
    "Files must be UTF-8, or UTF-16 with a byte-order mark.",
  ),
  page(
    "nothing-found",
    "error",
    "A file that was named holds nothing for the command.",
    "In `vela-ls check` it is only an info. Files that a folder's search finds are passed over in silence.",
  ),
  page(
    "unformatted",
    "error",
    "A file is not as `cue fmt` would write it.",
    "Only `vela-ls fmt --check` reports this. Run `vela-ls fmt` to mend it.",
  ),
  page(
    "format-failed",
    "error",
    "A file was not formatted.",
    "It is left as it is where `cue fmt` would lose a comment or break the syntax, or where the file cannot be written.",
  ),
  page(
    "evaluation-error",
    "error",
    "CUE finds a conflict, an unresolved reference or an incomplete value.",
    "A definition is evaluated with its [sample](../rendering.md#a-definition-alone), so a conflict in a branch that the sample does not take shows only in an Application that takes it. There it is put on the `type`, with a link into the definition. What fails only for the values of the sample, such as parsing one as JSON, shows in the preview alone. A misspelt reference gets a quick fix.",
    cueExample("component", 'output: {kind: "Note", size: ("small" | "large") & "huge"}'),
  ),
  page(
    "evaluation-stopped",
    "error",
    "Evaluation passed a limit, or crashed the engine.",
    "Look for nested loops over long lists, or for a definition that contains itself. The next evaluation gets a new engine. See the [limits](../limits.md).",
  ),
  page(
    "call-failed",
    "error",
    "A provider function does not exist, or a pure one fails.",
    "Pure functions, such as `base64.#Decode`, really run. No other call does.",
    {
      "example.cue": `import "vela/base64"\n\n${cueExample("component", 'text: base64.#Decode & {$params: "?"}\noutput: kind: "Note"')["example.cue"]}`,
    },
  ),
  page(
    "invalid-metadata",
    "error",
    "KubeVela refuses the definition's metadata or layout.",
    "A CUE file holds imports, one metadata field and `template`. `attributes` takes only the fields of its kind.",
    cueExample("component", 'output: kind: "Note"', "podDisruptive: true"),
  ),
  page(
    "invalid-status",
    "error",
    "KubeVela refuses the form of a status block in a CUE file.",
    'It checks the syntax of each block when it stores the file. `@disableValidation()` on the block skips that. It misreads `\\\\` and `\\"` in a block that is a string, and `\\#` in one that is a struct.',
    statusExample("details", "ports: [80, 443]"),
  ),
  page(
    "status-error",
    "warning",
    "A status block fails in some state of its objects.",
    "The controller only logs the error, and reports no details, unhealthy or an empty message. The status preview shows each [state](../rendering.md#status). A missing field is reported only where its absence is certain. In an Application, it is an `override` of a property that a `healthPolicy` reads, which the controller leaves out there.",
    statusExample("customStatus", 'message: "pods: " + context.output.spec.replicas'),
  ),
  page(
    "missing-output",
    "error",
    "The template has no `output`.",
    "On a policy alone it is a warning, since a definition can serve just to describe properties.",
    cueExample("component", "parameter: {}"),
  ),
  page(
    "invalid-api-version",
    "error",
    "A rendered object's `apiVersion` cannot be parsed.",
    "It must be `version` or `group/version`.",
    cueExample("component", 'output: {apiVersion: "example.com/notes/v1", kind: "Note"}'),
  ),
  page(
    "non-string-label",
    "warning",
    "A label or annotation is no string.",
    "KubeVela then drops all of that object's own labels, or annotations, without a word.",
    cueExample("component", 'output: {kind: "Note", metadata: labels: size: 1}'),
  ),
  page(
    "schema-unavailable",
    "warning",
    "The controller will store no schema for the definition.",
    "The definition still renders, but tools that read its schema see nothing. Our schema has every field that can be described; if there is none, this is an error.",
    cueExample("component", 'output: {kind: "Note", text: parameter.text}\nparameter: text: string & !=""'),
  ),
  page(
    "schema-incomplete",
    "hint",
    "The controller's schema leaves the fields out.",
    "An `if` at the top of `parameter` on a field without a default collapses the schema to a bare object.",
    cueExample(
      "component",
      'output: {kind: "Note", spec: parameter}\nparameter: {\n\tsigned: bool\n\tif signed {author: string}\n}',
    ),
  ),
  page(
    "remote-module",
    "info",
    "A Terraform module has not been fetched.",
    "Run **KubeVela: Fetch Remote Terraform Modules**, or `vela-ls schema --fetch-remote`, to get its variables.",
    cueExample(
      "component",
      "parameter: {}",
      'schematic: terraform: {type: "remote", configuration: "https://example.com/modules.git"}',
    ),
  ),
  page(
    "fetch-failed",
    "error",
    "A Terraform module's repository could not be cloned or read.",
    "The clone uses your `git`, without prompts. The module is `variables.tf`, or else `main.tf`, in `path`.",
  ),
  page(
    "sample-failed",
    "error",
    "The sample or the stand-in does not render.",
    "Other input may, so only previews and `vela-ls render` report this. Give your own with `--properties`.",
  ),
  page(
    "conversion-loss",
    "warning",
    "The CUE form cannot hold something of the resource.",
    "It has no namespace, and its labels and annotations gain a prefix unless they contain `oam.dev`.",
  ),
  page(
    "conversion-failed",
    "error",
    "The template has no CUE form.",
    "Something in it may stand only at the top of a file.",
  ),
  page(
    "unknown-policy",
    "error",
    "A `deploy` step names a policy that is not at hand.",
    "It is sought in the Application, then among the Policy resources of the workspace that can be in its namespace.",
    applicationExample(
      "components: []\nworkflow: {steps: [{name: a, type: deploy, properties: {policies: [east]}}]}",
    ),
  ),
  page(
    "unknown-workflow",
    "error",
    "`workflow.ref` names a Workflow that is not at hand.",
    "It is sought among the files of the workspace.",
    applicationExample("components: []\nworkflow: {ref: release}"),
  ),
  page(
    "pinned-revision",
    "info",
    "The revision in `type@v…` is not at hand, so the latest definition stands in.",
    "The result on the cluster may differ. See [revisions](../definitions-at-hand.md#revisions).",
    applicationExample("components: [{name: a, type: example@v2, properties: {text: hello}}]", note),
  ),
  page(
    "unknown-type",
    "error",
    "No definition has that name.",
    "[Definitions at hand](../definitions-at-hand.md) says where it is sought.",
    applicationExample("components: [{name: a, type: exmaple}]", note),
  ),
  page(
    "missing-built-ins",
    "info",
    "The type is built in, and KubeVela's definitions are not at hand.",
    "Run **KubeVela: Download Built-in Definitions** or `vela-ls fetch`, or name a folder that has them in `kubevela.definitions.paths` or with `--defs`. It is an error where a command has no result without them.",
    applicationExample("components: [{name: a, type: webservice}]"),
  ),
  page(
    "broken-definition",
    "error",
    "The type's definition has an error of its own.",
    "The diagnostic links to it.",
    noteWith(", traits: [{type: extra}]", trait("patch: )")),
  ),
  page(
    "invalid-property",
    "error",
    "The definition refuses the value of a property.",
    "For one of KubeVela's own policies it is a warning, because the controller reads those without the definition.",
    applicationExample("components: [{name: a, type: example, properties: {text: 1}}]", note),
  ),
  page(
    "missing-property",
    "error",
    "A required property has no value.",
    "A required parameter that nothing reads is a warning, until the component has a trait: then it must have a value too. One that an input or an `override` supplies is not missing.",
    applicationExample("components: [{name: a, type: example}]", note),
  ),
  page(
    "refused-by-definition",
    "error",
    "The template's `errs` has a message.",
    "That is how a definition refuses its input.",
    noteWith(", traits: [{type: extra}]", trait('errs: ["notes take no extras"]')),
  ),
  page(
    "patch-conflict",
    "error",
    "A trait's patch does not fit the workload.",
    "A patch cannot change a value that is already set, unless it has `// +patchStrategy=retainKeys`. " +
      "As information, this marks a patch that silently replaces all that a property of an earlier trait set.",
    noteWith(", traits: [{type: extra}]", trait('patch: text: "goodbye"')),
  ),
  page(
    "needs-cluster",
    "info",
    "The component's objects come from a cluster.",
    "`ref-objects` copies live objects, so there is nothing to preview.",
    applicationExample("components: [{name: a, type: ref-objects, properties: {}}]"),
  ),
  page(
    "unrendered-template",
    "error",
    "A document to be applied still has Helm expressions.",
    "Only an expression that is the whole namespace is allowed; it gives way to the default namespace.",
  ),
  page(
    "invalid-directive",
    "warning",
    "A `vela-ls:` comment names a code or a severity that does not exist.",
    "See [changing a severity](README.md#changing-a-severity).",
    cueExample("component", 'output: kind: "Note" // vela-ls: unused-paramter=off'),
  ),
  page("internal-error", "error", "A bug in `vela-ls`.", "Please report it, with the file that causes it."),
];
