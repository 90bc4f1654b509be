/** CUE's types, as words for someone who writes YAML. */
export const typeNouns: Readonly<Partial<Record<string, string>>> = {
  string: "a string",
  int: "an integer",
  float: "a number with a fraction",
  number: "a number",
  bool: "true or false",
  struct: "a map",
  list: "a list",
};
