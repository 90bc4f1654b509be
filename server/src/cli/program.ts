/** The commands of `vela-ls`, and their options. */
import { Command, CommanderError, Option } from "commander";
import { version } from "../../../package.json";
import type { ApplyOptions } from "./apply";
import type { DocsOptions } from "./docs";
import type { ExploreOptions } from "./explore";
import type { FetchOptions } from "./fetch";
import type { FormatOptions } from "./fmt";
import { formats } from "./formats";
import type { ImportOptions } from "./import";
import type { ImpactOptions } from "./impact";
import type { CommandName, Options } from "./run";
import type { TestOptions } from "./test";
import { UsageError } from "./usage-error";
import type { WatchOptions } from "./watch";
import { expanded } from "./wildcards";

const program = new Command("vela-ls")
  .description("Schemas, previews and checks for KubeVela definitions and Applications, without a cluster.")
  .version(version)
  .showHelpAfterError("Run vela-ls --help for usage.")
  .exitOverride();

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectPaths(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...expanded(value)];
}

function onProject(name: string, description: string, paths = "<path...>"): Command {
  return program
    .command(name)
    .description(description)
    .argument(paths, "a file, or a folder to search", collectPaths)
    .option("--defs <path>", "more definitions; it repeats, and the first wins", collectPaths)
    .option("--json", "print one line of JSON for each definition or Application")
    .hook("postAction", exitOnceWritten);
}

/** Left to itself, Node would first wait until V8 has optimised code that will never run again. */
async function exitOnceWritten(): Promise<void> {
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
  // A write that has failed reports on the next turn, and sets the exit code.
  setImmediate(() => process.exit());
}

function command(name: CommandName, description: string): Command {
  return onProject(name, description).action(async (paths: string[], options: Options) => {
    process.exitCode = await (await import("./run")).runCommand(name, paths, options, __dirname);
  });
}

const propertiesHelp = "a definition's properties, as YAML or JSON; the default is a sample";

command("check", "report what is wrong")
  .option("--kubevela-version <version>", "the release to check for; the default is 1.11")
  .option("--rule <code=severity>", "error, warning, info, hint or off for one code; it repeats", collect)
  .addOption(new Option("--format <format>", "how to print; the default is text").choices(formats));
onProject("schema", "print the OpenAPI schema of a definition's properties", "[path...]")
  .option("--fetch-remote", "clone the repositories of remote Terraform modules")
  .option("--application", "print one JSON Schema for Applications, over all definitions at hand")
  .action(async (paths: string[], options: Options & { application?: boolean }, schema: Command) => {
    if (paths.length === 0 && !options.application) schema.error("error: missing required argument 'path'");
    process.exitCode = options.application
      ? await (await import("./application-schema")).runApplicationSchema(paths, options, __dirname)
      : await (await import("./run")).runCommand("schema", paths, options, __dirname);
  });
command("render", "print the objects of an Application, or of a definition alone")
  .option("--properties <file>", propertiesHelp)
  .addOption(
    new Option("--placements", "print what each cluster and namespace get from an Application").conflicts(
      "properties",
    ),
  );
command("status", "print health, message and details")
  .option("--context <file>", "the context to evaluate in; the default is each state of the rendered objects")
  .option("--properties <file>", propertiesHelp);
command("convert", "turn a definition's CUE form into its YAML form, and back");

onProject("test", "run the cases in *.cases.yaml files, or those of the given definitions")
  .option("--filter <text>", 'run only the cases with this text in "DEFINITION: NAME"')
  .option("--junit <file>", "write a JUnit report")
  .option("--coverage", "list the branches that no case takes")
  .option("--lcov <file>", "write the branch coverage as LCOV")
  .action(async (paths: string[], options: TestOptions) => {
    process.exitCode = await (await import("./test")).runTest(paths, options, __dirname);
  });

onProject("explore", "search for valid properties that break a definition")
  .option("--seed <number>", "for the random inputs; the default is 1")
  .action(async (paths: string[], options: ExploreOptions) => {
    process.exitCode = await (await import("./explore")).runExplore(paths, options, __dirname);
  });

onProject("docs", "write a Markdown reference for definitions")
  .option("--out <folder>", "write a page for each definition, and an index")
  .action(async (paths: string[], options: DocsOptions) => {
    process.exitCode = await (await import("./docs")).runDocs(paths, options, __dirname);
  });

program
  .command("fmt")
  .description("format CUE files as cue fmt does, and the CUE in YAML definitions, in place")
  .argument("<path...>", "a file, or a folder to search", collectPaths)
  .option("--check", "write nothing, and fail if a file is not formatted")
  .option("--json", "print one line of JSON for each file")
  .action(async (paths: string[], options: FormatOptions) => {
    process.exitCode = await (await import("./fmt")).runFormat(paths, options, __dirname);
  });

program
  .command("import")
  .description("print a component definition that renders these Kubernetes manifests")
  .argument(
    "<path...>",
    "YAML or JSON: a file, a folder to search, or - for the standard input",
    collectPaths,
  )
  .option("--name <name>", "the definition's; the default is the workload's")
  .option("--json", "print the result as one line of JSON")
  .action(async (paths: string[], options: ImportOptions) => {
    process.exitCode = await (await import("./import")).runImport(paths, options, __dirname);
  });

program
  .command("fetch")
  .description("download KubeVela's built-in definitions into the cache")
  .argument("[version]", "a line such as 1.10, or a release; the default is that of .vela-ls.yaml, or 1.11")
  .option(
    "--repository <url>",
    "the Helm repository; the default is $VELA_LS_CHART_REPOSITORY, or KubeVela's own",
  )
  .option("--json", "print the result as one line of JSON")
  .action(async (asked: string | undefined, options: FetchOptions) => {
    process.exitCode = await (await import("./fetch")).runFetch(asked, options);
  });

function onCluster(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("-n, --namespace <name>", "the default is the context's")
    .option("--context <name>", "the default is the kubeconfig's current context")
    .option("--kubeconfig <file>", "the default is $KUBECONFIG, or ~/.kube/config");
}

onCluster("apply", "apply a file's Applications and definitions")
  .argument("<file>", "YAML, or a definition in CUE")
  .option("--wait", "wait until each Application is healthy or has failed")
  .option("--timeout <duration>", "how long to wait, such as 90s; the default is 5m")
  .option("--defs <path>", "definitions to check with, which are never applied; it repeats", collectPaths)
  .option(
    "--with-definitions <path>",
    "first apply those there that are used and differ; it repeats",
    collectPaths,
  )
  .option("--ignore-errors", "apply despite the errors found locally")
  .option("--take-over", "overrule other managers of the fields")
  .option("--publish", "write a new publishVersion into the file, if a change needs one")
  .option("--json", "print one line of JSON for each resource")
  .action(async (file: string, options: ApplyOptions) => {
    process.exitCode = await (await import("./apply")).runApply(file, options, __dirname);
  });

onCluster("impact", "list the Applications that an edit of a definition breaks, changes or restarts")
  .argument("<file>", "the edited definition")
  .argument("[path...]", "where the Applications are; the default is the file's git work tree", collectPaths)
  .requiredOption("--against <ref>", "a git revision, another file, or the word cluster")
  .option("--defs <path>", "more definitions; it repeats, and the first wins", collectPaths)
  .option("--json", "print one line of JSON for the definition, and one for each affected Application")
  .action(async (file: string, paths: string[], options: ImpactOptions) => {
    process.exitCode = await (await import("./impact")).runImpact(file, paths, options, __dirname);
  });

onCluster("watch", "print an Application's health each time that it changes")
  .argument("<name>", "the Application's")
  .option("--json", "print one line of JSON for each change")
  .action(async (name: string, options: WatchOptions) => {
    process.exitCode = await (await import("./watch")).runWatch(name, options, __dirname);
  });

program
  .command("lsp")
  .description("serve the Language Server Protocol")
  .option("--stdio", "talk over standard input and output, which is the only way")
  .option("--clientProcessId <id>", "end when this process does")
  .action(async () => (await import("../lsp/server")).serve(__dirname));

// Windows would else look for `git` in the current folder, which is the workspace, before the PATH.
if (process.platform === "win32") process.env.NoDefaultCurrentDirectoryInExePath = "1";

// A reader such as `head` may leave early. A command that has an end goes on to it, so that its exit code is true.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") {
      if (["watch", "lsp"].includes(program.args[0] ?? "")) process.exit();
      return;
    }
    console.error(`vela-ls: Cannot write the output: ${error.message}`);
    process.exit(2);
  });
}

program.parseAsync().catch((error: unknown) => {
  if (error instanceof UsageError) console.error(`vela-ls: ${error.message}`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
});
