/** A run as JUnit XML, in the dialect that CI services share. */
import { hasErrors, type Problem } from "../../base/problem";
import type { Output } from "../output";
import { type CaseResult, diffOf, type SuiteResult } from "./results";

interface Test {
  readonly name: string;
  readonly seconds: number;
  readonly fault?: "failure" | "error";
  readonly problems: readonly Problem[];
  readonly diff?: readonly string[];
}

/** What cannot be read as cases shows as one test with an error, or a report would look green without it. */
export function junitOf(
  suites: readonly SuiteResult[],
  unread: readonly { uri: string; problems: readonly Problem[] }[],
  output: Output,
): string {
  const groups = [
    ...unread.map(({ uri, problems }) => ({ uri, name: "", tests: [wholeFile(problems)] })),
    ...suites.map(({ suite: { name, location, problems }, results }) => ({
      uri: location.uri,
      name,
      tests: results.length === 0 && hasErrors(problems) ? [wholeFile(problems)] : results.map(testOf),
    })),
  ];
  const lines = groups.flatMap(({ uri, name, tests }) => {
    const file = output.nameOf(uri);
    return [
      `  <testsuite${attributes({ name: name || file, file, ...totals(tests) })}>`,
      ...tests.map((test) => `    ${testElement(test, name || file, file, output)}`),
      "  </testsuite>",
    ];
  });
  const all = attributes({ name: "vela-ls", ...totals(groups.flatMap(({ tests }) => tests)) });
  return ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites${all}>`, ...lines, "</testsuites>", ""].join(
    "\n",
  );
}

const faults = { passed: undefined, failed: "failure", broken: "error" } as const;

function testOf({ testCase: { name }, verdict, seconds }: CaseResult): Test {
  return { name, seconds, fault: faults[verdict.outcome], problems: verdict.problems, diff: diffOf(verdict) };
}

function wholeFile(problems: readonly Problem[]): Test {
  return { name: "the file can be read", seconds: 0, fault: "error", problems };
}

function totals(tests: readonly Test[]): Record<string, string | number> {
  return {
    tests: tests.length,
    failures: tests.filter(({ fault }) => fault === "failure").length,
    errors: tests.filter(({ fault }) => fault === "error").length,
    time: tests.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  };
}

function testElement(test: Test, classname: string, file: string, output: Output): string {
  const { name, seconds, fault, problems, diff = [] } = test;
  const start = `<testcase${attributes({ name, classname, file, time: seconds.toFixed(3) })}`;
  if (fault === undefined) return `${start}/>`;
  const { message = "", code = "" } = problems.find(({ severity }) => severity === "error") ?? {};
  const text = [...problems.map((each) => `${output.placeOf(each.location)}: ${each.message}`), ...diff];
  return `${start}><${fault}${attributes({ message, type: code })}>${escaped(text.join("\n"))}</${fault}></testcase>`;
}

function attributes(values: Readonly<Record<string, string | number>>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value)).replaceAll("\n", "&#10;")}"`)
    .join("");
}

const entities: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** XML has no way at all to write most control characters, or half a surrogate pair. */
function escaped(text: string): string {
  return text
    .replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[&<>"]/g, (sign) => entities[sign] ?? sign);
}
