import { applicationExample, cueExample } from "../example";

const note = cueExample(
  "component",
  'output: {apiVersion: "example.com/v1", kind: "Note", spec: {text: parameter.text, size: parameter.size}}\n' +
    'parameter: {\n\ttext: *"hello" | string\n\tsize: *1 | int\n}',
);

/** An Application whose components may be of the type `example`. */
export function withNote(
  spec: string,
  definitions: Readonly<Record<string, string>> = {},
): Record<string, string> {
  return applicationExample(spec, { ...note, ...definitions });
}

export function withSteps(...steps: string[]): Record<string, string> {
  return withNote(
    `components: [{name: a, type: example}]\nworkflow:\n  steps:\n${steps.map((step) => `    - ${step}`).join("\n")}`,
  );
}

export function traitExample(name: string, attributes: string): Record<string, string> {
  const metadata = `${name}: {\n\ttype: "trait"\n\tattributes: ${attributes}\n}`;
  return { [`${name}.cue`]: `${metadata}\ntemplate: {\n\tpatch: metadata: labels: "${name}": "yes"\n}\n` };
}
