/** The OpenAPI schema of a definition's properties, whatever its schematic. */
import { type JsonObject, stringAt } from "../../base/json";
import { MappedText } from "../../base/mapped-text";
import { type Outcome, type Problem, problem } from "../../base/problem";
import type { Code } from "../../cue/engine/code";
import type { Cue } from "../../cue/engine/engine";
import type { Evaluator, Library } from "../../cue/engine/evaluator";
import { textAt } from "../read/yaml-form";
import { type ParameterSchema, parameterSchema, type SchemaFault } from "../schema";
import { templateName } from "../schema/faults";
import type { Definition } from "../model";
import type { RemoteModule, TerraformModules } from "../terraform/modules";
import { terraformSchema, unfetchedTerraformSchema } from "../terraform/schema";
import { isTerraform, type Stored } from "./stored";

const terraform = ["spec", "schematic", "terraform"];

export async function schemaOf(
  evaluator: Evaluator,
  modules: TerraformModules,
  stored: Stored,
): Promise<Outcome<JsonObject>> {
  if (isTerraform(stored)) return schemaOfModule(modules, stored);
  const { template } = stored;
  if (template === undefined) return { value: { type: "object" }, problems: [] };
  const { text } = template;
  const { schema, faults } = await evaluator.run(generate, { text, libraries: evaluator.librariesFor(text) });
  return {
    value: schema,
    problems: faults.map((fault) => schemaProblem(fault, stored, template, schema !== undefined)),
  };
}

function generate(
  cue: Cue,
  input: { text: string; libraries: readonly Library[] },
): Promise<ParameterSchema> {
  return parameterSchema(cue, input.text, input.libraries);
}

function schemaProblem(
  { message, position, stored }: SchemaFault,
  { definition }: Stored,
  code: Code,
  described: boolean,
): Problem {
  const inTemplate = position?.file === templateName && code.contains(position.offset);
  const location = inTemplate ? code.locate(position.offset) : definition.location;
  if (stored) return problem("hint", "schema-incomplete", location, message);
  return problem(
    described ? "warning" : "error",
    "schema-unavailable",
    location,
    `KubeVela will store no schema. ${message}`,
  );
}

export function remoteModuleOf({ resource }: Stored): RemoteModule | undefined {
  if (stringAt(resource, ...terraform, "type") !== "remote") return undefined;
  return {
    url: stringAt(resource, ...terraform, "configuration") ?? "",
    path: stringAt(resource, ...terraform, "path") ?? "",
  };
}

/** The HCL of a Terraform component, where its YAML holds it. */
export function writtenModuleOf({ form }: Definition): MappedText | undefined {
  return form.language === "yaml" ? textAt(form.node, ...terraform, "configuration") : undefined;
}

function schemaOfModule(modules: TerraformModules, stored: Stored): Outcome<JsonObject> {
  const { location } = stored.definition;
  const remote = remoteModuleOf(stored);
  const written = remote ? undefined : writtenModuleOf(stored.definition);
  if (written) return terraformSchema(written);

  const hcl = remote
    ? modules.cached(remote)
    : (stringAt(stored.resource, ...terraform, "configuration") ?? "");
  if (hcl === undefined) {
    const message =
      "The module's variables are in a git repository, which is cloned only on request: " +
      'run "KubeVela: Fetch Remote Terraform Modules", or vela-ls schema --fetch-remote.';
    return {
      value: unfetchedTerraformSchema(),
      problems: [problem("info", "remote-module", location, message)],
    };
  }
  const { value, problems } = terraformSchema(MappedText.ofFile(location.uri, hcl));
  return { value, problems: problems.map((each) => ({ ...each, location })) };
}
