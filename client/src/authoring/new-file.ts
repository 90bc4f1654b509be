import * as vscode from "vscode";
import cue from "../../../snippets/cue.json";
import yaml from "../../../snippets/yaml.json";
import { amongDefinitions, openUnsaved } from "./unsaved";

type Kind = "Component" | "Trait" | "Policy" | "WorkflowStep" | "Workload";

/** What a key binding may say in advance. */
export interface Answers {
  name?: string;
  language?: "cue" | "yaml";
}

const forms = [
  { language: "cue", label: "CUE", description: "for vela def apply, and for addons" },
  { language: "yaml", label: "YAML", description: "a resource, for kubectl apply and Helm" },
] as const;

/** Opens an unsaved document with the snippet of that kind. */
export async function newDefinition(kind: Kind, given: Answers = {}): Promise<void> {
  const title = `New ${kind}Definition`;
  const name = await askName(title, "Its name, which Applications give as type.", given.name);
  if (name === undefined) return;
  const language = given.language ?? (await vscode.window.showQuickPick(forms, { title }))?.language;
  if (language === undefined) return;

  const { body } = (language === "cue" ? cue : yaml)[`KubeVela ${kind}Definition`];
  await openSnippet(body, name, language, amongDefinitions(name));
}

/** Opens an unsaved Application, with the cursor on the name of its first component. */
export async function newApplication(given: Answers = {}): Promise<void> {
  const name = await askName("New Application", "Its name in the cluster.", given.name);
  if (name !== undefined) await openSnippet(yaml["KubeVela Application"].body, name, "yaml");
}

async function askName(title: string, prompt: string, given?: string): Promise<string | undefined> {
  if (given !== undefined && nameFault(given) === undefined) return given;
  return vscode.window.showInputBox({ title, prompt, value: given, validateInput: nameFault });
}

/** The name takes the place of the first tab stop. */
async function openSnippet(
  body: readonly string[],
  name: string,
  language: "cue" | "yaml",
  file = name,
): Promise<void> {
  // YAML would read some names as a boolean, a number or a date.
  const isAmbiguous = language === "yaml" && /^(\d.*|y|n|yes|no|on|off|true|false|null)$/.test(name);
  const snippet = body.join("\n").replace(/\$\{1:[^}]*\}/, isAmbiguous ? `"${name}"` : name);
  const editor = await vscode.window.showTextDocument(await openUnsaved(file, language));
  await editor.insertSnippet(new vscode.SnippetString(snippet));
  // A narrow editor has scrolled sideways, to the end of the first placeholder.
  editor.revealRange(new vscode.Range(0, 0, 0, 0));
}

/** The name becomes a Kubernetes name, and the value of a label. */
function nameFault(name: string): string | undefined {
  if (name.length > 63) return "Use at most 63 characters.";
  return /^[a-z\d]([a-z\d-]*[a-z\d])?$/.test(name)
    ? undefined
    : "Use lower-case letters and digits, with hyphens between them.";
}
