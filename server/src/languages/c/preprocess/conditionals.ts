// Which text of a file is read. When builds may differ on a condition, its branch is read, and marked as in doubt.
import type { SourceFile } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";
import { Lexer } from "./lexer";
import type { Proviso } from "./macro";
import { endOfDirective, nextDirective } from "./raw-text";

/** The conditionals that are open at some point. Immutable, so that a stretch can be matched against it. */
export interface Conditionals {
  /** Undefined outside every conditional of this file. */
  readonly outer: Conditionals | undefined;
  readonly depth: number;
  /** The innermost condition, if builds may differ on it. */
  readonly proviso: Proviso | undefined;
  /** All such conditions around this text, the includers' too. */
  readonly provisos: readonly Proviso[];
  /** Set if another build reads an `#else` or `#elif` in place of this text. */
  readonly doubt: Unknown | undefined;
  /** Equal for equal stacks. */
  readonly key: string;
}

export function outsideConditionals(provisos: readonly Proviso[] = [], doubt?: Unknown): Conditionals {
  const key = (provisos.length > 0 ? provisos.map(({ text }) => text).join("\n") : "") + (doubt?.reason ?? "");
  return { outer: undefined, depth: 0, proviso: undefined, provisos, doubt, key };
}

export function enterBranch(outer: Conditionals, proviso?: Proviso, hasAlternative: boolean = false): Conditionals {
  const depth = outer.depth + 1;
  if (!proviso) return { outer, depth, proviso, provisos: outer.provisos, doubt: outer.doubt, key: `${outer.key}.` };
  return {
    outer,
    depth,
    proviso,
    provisos: [...outer.provisos, proviso],
    doubt: outer.doubt ?? (hasAlternative ? proviso.doubt : undefined),
    key: `${outer.key}?${proviso.text}${proviso.doubt.reason}`,
  };
}

export interface Directive {
  readonly name: string;
  readonly source: SourceFile;
  /** After the name. */
  readonly start: number;
  /** At the line end. */
  readonly end: number;
}

export function directiveAt(source: SourceFile, hash: number): Directive {
  const end = endOfDirective(source.text, hash);
  const name = new Lexer(source, hash + 1, end).next();
  return { name: name.text, source, start: name.end, end };
}

/** The `#elif`, `#else` or `#endif` that ends the branch in which `from` lies. `passing` sees all others on the way. */
export function endOfBranch(source: SourceFile, from: number, passing?: (directive: Directive) => void): Directive {
  const { text } = source;
  let depth = 0;
  for (let hash = nextDirective(text, from); hash < text.length;) {
    const directive = directiveAt(source, hash);
    const { name } = directive;
    if (depth === 0 && (name === "endif" || name === "else" || name.startsWith("elif"))) return directive;
    if (name.startsWith("if")) depth++;
    else if (name === "endif") depth--;
    else passing?.(directive);
    hash = nextDirective(text, directive.end);
  }
  return { name: "endif", source, start: text.length, end: text.length };
}
