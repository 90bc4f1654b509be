import picomatch from "picomatch";
import { compileGoPattern } from "../base/go-pattern";

/** With these, picomatch keeps wildcards from matching nothing, `.` or `..`. No step of a tidy path is one of those. */
const guards = [
  String.raw`(?=.)`,
  String.raw`(?!\.{1,2}(?:\/|$))`,
  String.raw`(?!\.{0,1}(?:\/|$))`,
  String.raw`(?!(?:^|\/)\.{1,2}(?:\/|$))`,
];

/**
 * A test for tidy relative paths that takes linear time, since anyone can put a pattern in a repository.
 * Nothing, if the pattern is malformed or would need backtracking, as `!(a)` does.
 */
export function compileGlob(pattern: string): ((path: string) => boolean) | undefined {
  try {
    const { source } = picomatch.makeRe(pattern, { dot: true, debug: true });
    // It escapes letters such as é too, which Go refuses.
    const plain = source.replace(/\\(.)/gs, (escape, char: string) => (char > "\x7f" ? char : escape));
    const expression = compileGoPattern(guards.reduce((rest, guard) => rest.replaceAll(guard, ""), plain));
    return (path) => path === pattern || expression.matcher(path).matches();
  } catch {
    return undefined;
  }
}
