/** The boilerplate around a test's definitions and Applications. */

export function definition(
  type: string,
  name: string,
  template: string,
  options: { attributes?: string; imports?: string } = {},
) {
  const { attributes = "", imports = "" } = options;
  return `${imports}\n"${name}": {\n  type: "${type}"\n  attributes: {${attributes}}\n}\ntemplate: {\n${template}\n}\n`;
}

/** `spec` is YAML, indented by at least two spaces. */
export function application(spec: string, metadata = "") {
  return `apiVersion: core.oam.dev/v1beta1\nkind: Application\nmetadata:\n  name: shop\n${metadata}\nspec:${spec}\n`;
}

export const pod = definition(
  "component",
  "pod",
  `output: {
    apiVersion: "v1"
    kind: "Pod"
    spec: {
      priority: parameter.priority
      containers: [{name: context.name, image: parameter.image, args: ["serve"]}]
    }
  }
  parameter: {
    image: string
    priority: *1 | int
    mode?: "fast" | "safe" // vela-ls: unused-parameter
    port?: int & >0 // vela-ls: unused-parameter
  }`,
);

/** A `Package` resource with a file for each text. Its provider has the name of the package. */
export function externalPackage(path: string, ...texts: string[]) {
  const name = path.split("/").at(-1);
  const files = texts.map(
    (text, index) => `    ${index}.cue: ${JSON.stringify(`package ${name}\n${text}`)}\n`,
  );
  return `apiVersion: cue.oam.dev/v1alpha1\nkind: Package\nmetadata:\n  name: ${name}\nspec:\n  path: ${path}\n  templates:\n${files.join("")}`;
}
