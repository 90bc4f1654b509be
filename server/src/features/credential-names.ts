/** Tells credentials by their names: in fields, in arguments, and in text such as a configuration file. */

const credentialName =
  /(passw(or)?ds?|passphrase|(^|[_.-])(pass|pwd)|secret|token|credentials?|(api|access|private|secret|client)[_.-]?key([_.-]?data)?|authorization|kubeconfig)$/i;

/** These hold the name of a Secret. */
const referenceName = /^-*secret$|(existing|pull|tls)Secret$/i;

export function soundsSecret(name: string): boolean {
  return credentialName.test(name);
}

export function namesCredential(name: string): boolean {
  return soundsSecret(name) && !referenceName.test(name);
}

/** Only for a list: `tokens: 100` is a count. */
export function namesCredentials(name: string): boolean {
  return namesCredential(name) || namesCredential(name.replace(/s$/i, ""));
}

/** As in `--password`, `VALUE`. */
export function isCredentialArgument(flag: string, argument: string): boolean {
  return /^--[\w.-]+$/.test(flag) && namesCredential(flag) && !argument.startsWith("-");
}

/** `name: `, `"name": `, `name=` or `--name `. It starts only where a word does, which keeps the search linear. */
const assignment = /(?<![\w.-])(?:([\w.-]+)\\?["']?[ \t]*[:=]|(--[\w.-]+)[ \t]+(?=[^\s-]))[ \t]*/g;

/** A switch, nothing, or a variable. */
const harmless = /^(true|false|null|""|''|\[\]|\{\}|\$\w+|\$\(\w+\)|\$\{\w+\}|),?$/;

/** As in "cannot fetch the token: timeout". */
const prose = /^[a-z] (token|credentials?|authorization|kubeconfig): /i;

/** The syntax is not known, so a value is the rest of its line, and the lines that are indented below its name. */
export function mapAssignedCredentials(text: string, change: (value: string) => string): string {
  const lines = text.split("\n");
  const result: string[] = [];
  for (let index = 0; index < lines.length;) {
    const line = lines[index++] ?? "";
    const found = credentialIn(line);
    if (found === undefined) {
      result.push(line);
      continue;
    }
    const rest = line.slice(found.start);
    const end = endOfBlock(lines, index, found.column, rest.trim() === "");
    const value = [rest, ...lines.slice(index, end)].join("\n").trim();
    const gap = rest.trim() === "" ? " " : "";
    result.push(value === "" ? line : line.slice(0, found.start) + gap + change(unquoted(value)));
    index = end;
  }
  return result.join("\n");
}

/** The columns of the first credential's name and of its value. */
function credentialIn(line: string): { column: number; start: number } | undefined {
  for (const { 0: whole, 1: key, 2: flag, index: column } of line.matchAll(assignment)) {
    const [name, start] = [key ?? flag ?? "", column + whole.length];
    const mayBeList = /^[[\r]?$/.test(line.charAt(start));
    if (!(mayBeList ? namesCredentials(name) : namesCredential(name))) continue;
    if (prose.test(line.slice(Math.max(0, column - 2), start))) continue;
    const beginning = line.slice(start, start + 100).trim();
    if (beginning === "" || !harmless.test(beginning)) return { column, start };
  }
  return undefined;
}

/** YAML lets the items of a list stand right below its name. */
function endOfBlock(lines: readonly string[], start: number, column: number, mayBeList: boolean): number {
  let end = start;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    if (indent <= column && !(mayBeList && indent === column && line.startsWith("- ", indent))) break;
    end = index + 1;
  }
  return end;
}

function unquoted(value: string): string {
  return /^(["'])(.+)\1$/s.exec(value)?.[2] ?? value;
}
