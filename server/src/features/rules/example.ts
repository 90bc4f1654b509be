/** The small files that the pages of the rules show. */

export function cueExample(type: string, template: string, attributes = ""): Record<string, string> {
  const indented = (text: string, indent: string): string => text.trim().replace(/^(?=.)/gm, indent);
  const more = attributes && `\tattributes: {\n${indented(attributes, "\t\t")}\n\t}\n`;
  return {
    "example.cue": `example: {\n\ttype: "${type}"\n${more}}\ntemplate: {\n${indented(template, "\t")}\n}\n`,
  };
}

/** A component that renders a Deployment, with one status block. */
export function statusExample(block: string, code: string, parameters = "{}"): Record<string, string> {
  const template = `output: {apiVersion: "apps/v1", kind: "Deployment", spec: {}}\nparameter: ${parameters}`;
  return cueExample(
    "component",
    template,
    `status: ${block}: #"""\n\t${code.replaceAll("\n", "\n\t")}\n\t"""#`,
  );
}

/** An Application, after the definitions that it uses. `spec` is flow-style YAML, a line for each field. */
export function applicationExample(
  spec: string,
  definitions: Readonly<Record<string, string>> = {},
): Record<string, string> {
  const heading = "apiVersion: core.oam.dev/v1beta1\nkind: Application\nmetadata: {name: shop}\nspec:\n";
  return { ...definitions, "app.yaml": `${heading}${spec.replace(/^/gm, "  ")}\n` };
}
