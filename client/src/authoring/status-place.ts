/** Where a status block has effect: right below the `status` of a component, workload or trait that is not Terraform's. */

export function takesStatusBlock(language: string, text: string, offset: number): boolean {
  return language === "cue" ? isInCueStatus(text, offset) : isInYamlStatus(text, offset);
}

const cursor = "\0";

/** Comments, strings of each kind, words with their colon, and what gives structure. */
const cueTokens =
  /\/\/.*|(?:(#*)(?:("""|''')[^]*?(?:\2\1|$)|(["'])(?:\\.|.)*?(?:\3\1|(?=\r?\n)|$))|[\w$#]+)(?:[ \t]*:)?|[{}[\](),\n\0]/g;

function isInCueStatus(text: string, offset: number): boolean {
  const marked = text.slice(0, offset) + cursor + text.slice(offset);
  const values = new Map<string, string>();
  const open: string[][] = [];
  let chain: string[] = [];
  let place: string[] = [];
  for (const [token] of marked.matchAll(cueTokens)) {
    if (token.startsWith("//")) continue;
    if (token.endsWith(":")) {
      chain.push(token.replace(/^"|"?\s*:$/g, ""));
      continue;
    }
    const path = [...open.flat(), ...chain];
    if (token === cursor) place = path;
    else if (token !== "\n" && token !== "," && !"}])".includes(token)) values.set(path.join("/"), token);
    if (token === "{") open.push(chain);
    else if (token === "[" || token === "(") open.push([...chain, token]);
    else if ("}])".includes(token)) open.pop();
    chain = [];
  }
  const [name, ...rest] = place;
  return (
    name !== "template" &&
    rest.join("/") === "attributes/status" &&
    /^"(component|workload|trait)"$/.test(values.get(`${name}/type`) ?? "") &&
    ![...values.keys()].some((path) => path.startsWith(`${name}/attributes/schematic/terraform`))
  );
}

function isInYamlStatus(text: string, offset: number): boolean {
  const above = text.slice(0, offset).split(/^---/m).at(-1) ?? "";
  const whole = above + (text.slice(offset).split(/^---/m)[0] ?? "");
  const lines = above.split("\n");
  const own = lines.pop() ?? "";
  if (own.trim() !== "") return false;
  let indent = own.length;
  const parents: string[] = [];
  for (const line of lines.reverse()) {
    if (!/^ *[^\s#]/.test(line) || line.search(/\S/) >= indent) continue;
    indent = line.search(/\S/);
    parents.unshift(line.replace(/\s#.*/, "").trim());
  }
  return (
    // The definition may be an item of a list, but not text in a block scalar.
    /^(items:( -.*)? |-.* )?spec: status:$/.test(parents.join(" ")) &&
    whole.includes("core.oam.dev/") &&
    /^[ -]*kind: *["']?(Component|Workload|Trait)Definition\b/m.test(whole) &&
    !/^ +schematic:\s+terraform:/m.test(whole)
  );
}
