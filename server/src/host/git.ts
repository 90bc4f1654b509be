/** Reads a file as a revision has it, with the user's `git`. It changes nothing, and fetches nothing. */
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";

const timeoutMs = 30_000;
const maxBytes = 2 ** 25;

export class GitError extends Error {}

/** There is no text if the revision lacks the file. `REVISION:PATH` names another file, as it does for git. */
export async function readAtRevision(
  file: string,
  revision: string,
): Promise<{ name: string; text: string } | undefined> {
  const unknown = new GitError(`Git knows no revision ${revision}.`);
  // Git takes the first for an option, and the second for "all but".
  if (/^$|^[-^]|\p{Cc}/u.test(revision)) throw unknown;
  // Of a link, git keeps only where it leads.
  const real = existsSync(file) ? realpathSync(file) : file;
  // A deleted file may have taken its folders with it.
  const folder = nearestExisting(path.dirname(real));
  const name = path.relative(folder, real).split(path.sep).join("/");
  const resolve = async (text: string): Promise<string | undefined> =>
    (await git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", text))?.trim();
  const read = async (id: string): Promise<string> =>
    ((await git(folder, "cat-file", "blob", id)) ?? "").replace(/^\uFEFF/, "");

  const id = await resolve(revision);
  if (id === undefined) throw unknown;
  if (await resolve(`${id}^{blob}`).catch(() => undefined)) return { name: revision, text: await read(id) };
  const blob = (await resolve(`${id}:./${name}`)) ?? (await beforeRename(folder, name, id));
  return blob === undefined ? undefined : { name, text: await read(blob) };
}

function nearestExisting(folder: string): string {
  const parent = path.dirname(folder);
  return existsSync(folder) || parent === folder ? folder : nearestExisting(parent);
}

/** The blob of a file that has been moved since, as far as the index knows. */
async function beforeRename(folder: string, name: string, id: string): Promise<string | undefined> {
  const prefix = (await git(folder, "rev-parse", "--show-prefix"))?.replace(/\n$/, "");
  const renames = await git(folder, "diff-index", "--cached", "-z", "--find-renames", "--diff-filter=R", id);
  const entries = renames?.matchAll(/:\d+ \d+ (\w+) [^\0]*\0[^\0]*\0([^\0]*)\0/g) ?? [];
  return [...entries].find(([, , moved]) => moved === `${prefix}${name}`)?.[1];
}

/** The top of the work tree that a place is in. It runs no program. */
export function workTreeOf(place: string): string | undefined {
  if (existsSync(path.join(place, ".git"))) return place;
  const parent = path.dirname(place);
  return parent === place ? undefined : workTreeOf(parent);
}

/** Git's variables, such as a hook gets, are meant for the current folder, and we run git in another. */
function environmentFor(folder: string): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE, ...others } = process.env;
  if (GIT_WORK_TREE)
    return {
      ...others,
      GIT_DIR: GIT_DIR && path.resolve(GIT_DIR),
      GIT_WORK_TREE: path.resolve(GIT_WORK_TREE),
    };
  // By itself, GIT_DIR makes git take the folder for the top of the work tree.
  return workTreeOf(folder) ? others : process.env;
}

/** Nothing, where git just answers no. */
function git(folder: string, ...args: string[]): Promise<string | undefined> {
  const env = { ...environmentFor(folder), GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0" };
  const options = { env, timeout: timeoutMs, maxBuffer: maxBytes, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile("git", ["-C", folder, ...args], options, (error, stdout, stderr) => {
      if (error === null) return resolve(stdout);
      if (error.code === 1) return resolve(undefined);
      const said = stderr
        .trim()
        .split("\n")[0]
        ?.replace(/^fatal: /, "");
      const message =
        error.code === "ENOENT"
          ? "The program `git` could not be started. Is it installed?"
          : said
            ? `Git says: ${said}`
            : "Git took too long, or the file is too large.";
      reject(new GitError(message));
    });
  });
}
