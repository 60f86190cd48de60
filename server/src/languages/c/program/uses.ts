// How a function uses each name, told from the tokens around it, after macros and without parsing. It errs towards a
// write: only what is plainly a read is left out.
import { addTo } from "../../../base/collections";
import { syntaxLimits } from "../../../base/limits/syntax";
import { Scanner } from "../body/scanner";
import { words } from "../keywords";
import { stringValue } from "../preprocess/literals";
import type { Token } from "../preprocess/token";
import type { CLanguage } from "../unit";

/** Bit flags. */
export const use = {
  named: 1,
  called: 2,
  /** It, or a part of it, is assigned or has its address taken. */
  stored: 4,
  /** A method that may change it is called on it or on a part. */
  changed: 8,
  /** It, or a part, is a whole argument. */
  passed: 16,
  /** It, or a part, is a whole initialiser, right side or result. */
  copied: 32,
  /** As a type, it is not just pointed at or used as a qualifier. */
  constructed: 64,
  /** As a type, it is followed by a brace list. */
  listed: 128,
  emplaced: 256,
  /** It, or a part, is followed by arguments. */
  invoked: 512,
} as const;

/** Keys are `name` where it stands bare, `.name` after `.` or `->`, `::name` and `last::name` after a qualifier, `"name"` for a string, and an operator as it is. */
export interface Uses {
  readonly flags: ReadonlyMap<string, number>;
  /** The functions to which each name is passed. */
  readonly callees: ReadonlyMap<string, readonly string[]>;
  /** For each member's name, what stands before it where it is called, written or handed on. */
  readonly receivers: ReadonlyMap<string, readonly Receiver[]>;
  /** For each name that the function may declare, the last name in its type: `Body` of `std::vector<Body *> all`. */
  readonly typeNames: ReadonlyMap<string, readonly string[]>;
}

/** `a` in `a.x`, `s.a[i].x` or `a().x`. The name is empty for any other object. */
export interface Receiver {
  readonly name: string;
  readonly form: "variable" | "member" | "result";
}

const assignment = /^(?:[-+*/%&|^]|<<|>>)?=$|^\+\+$|^--$/;
const controlWords: ReadonlySet<string> = words("if while switch for");
const readingMethods: ReadonlySet<string> = words(
  "size length empty c_str count capacity get at front back find contains begin end cbegin cend data str substr " +
    "compare getInfo getWorkGroupInfo value has_value",
);
const resultsOfOwn: ReadonlySet<string> = words("size length empty count capacity contains substr compare getInfo");
/** These neither write through an argument nor keep it for any other code. */
const reader =
  /SetKernelArg|^cl(?:Release|Retain|Finish|Flush|EnqueueNDRange|EnqueueWrite)|^(?:setArg|set_args?|sizeof|f?printf|free|assert|strlen|strcmp|m(?:in|ax))$/;

class UseReader implements Uses {
  readonly flags: Map<string, number> = new Map();
  readonly callees: Map<string, string[]> = new Map();
  private readonly invoked: Set<string> = new Set();
  readonly receivers: Map<string, Receiver[]> = new Map();
  readonly typeNames: Map<string, string[]> = new Map();
  private readonly scanner: Scanner;
  /** For each closing bracket, where it opens. */
  private readonly openers: Map<number, number> = new Map();
  private readonly open: number[] = [];

  constructor(tokens: readonly Token[], language: CLanguage) {
    const scanner = (this.scanner = new Scanner(tokens, language));
    tokens.forEach(({ kind, text }, index) => {
      if (kind === "word") this.note(index);
      else if (kind === "punctuator" && /^[-+*/%&|^<>=!~,]/.test(text)) this.flags.set(text, use.named);
      else if (kind === "string" && text.length < 200) this.flags.set(`"${stringValue(text)}"`, use.named);
      else if (scanner.after(index) > index + 1) this.open.push(index);
      else if (scanner.after(this.open.at(-1) ?? -2) === index + 1) this.openers.set(index, this.open.pop() ?? 0);
    });
  }

  /** Where the chain of members and elements starts that ends with the name at the index. */
  private startOfChain(index: number): number {
    const { scanner } = this;
    for (
      let links = syntaxLimits.depth.most;
      links > 0 && /^(?:\.|->|::)$/.test(scanner.text(index - 1)) && index > 1;
      links--
    ) {
      index -= 2;
      for (let open = this.openers.get(index); open !== undefined; open = this.openers.get(index)) {
        index = scanner.isName(open - 1) || /^[)\]]$/.test(scanner.text(open - 1)) ? open - 1 : open;
      }
    }
    return index;
  }

  private isOperand(index: number): boolean {
    return this.scanner.isName(index) || /^[)\]>]$/.test(this.scanner.text(index));
  }

  private calleeAt(open: number | undefined): string | undefined {
    if (open === undefined || this.scanner.text(open) !== "(") return undefined;
    const text = this.scanner.text(open - 1);
    return controlWords.has(text) ? undefined : text;
  }

  private accessAt(index: number, key: string): number {
    const { scanner } = this;
    let [start, end, depth, flags] = [this.startOfChain(index), index + 1, this.open.length, 0];
    for (let links = 0; ; links++) {
      if (links > syntaxLimits.depth.most) return use.stored;
      const [before, after] = [scanner.text(start - 1), scanner.text(end)];
      const member = after === "." || after === "->" ? scanner.text(end + 1) : undefined;
      if (member !== undefined) {
        const isCall =
          /^[(<]$/.test(scanner.text(end + 2)) &&
          (scanner.text(end + 2) === "(" || scanner.text(scanner.afterTemplateArguments(end + 2) ?? 0) === "(");
        if (isCall && resultsOfOwn.has(member)) return flags;
        if (isCall && !readingMethods.has(member))
          return flags | use.changed | (member.includes("emplace") ? use.emplaced : 0);
        end += 2;
      } else if (after === "[" || after === "(") {
        if (after === "(" && !scanner.isName(start - 1) && !/^(?:at|front|back|get)$/.test(scanner.text(end - 1)))
          this.invoked.add(key);
        end = scanner.after(end);
      } else if (before === "*" && !this.isOperand(start - 2)) start--;
      else if (before === "&" && (!this.isOperand(start - 2) || scanner.text(start - 2) === ")"))
        [start, flags] = [start - 1, use.stored];
      else if (
        before === ")" &&
        !this.isOperand((this.openers.get(start - 1) ?? 0) - 1) &&
        !controlWords.has(scanner.text((this.openers.get(start - 1) ?? 0) - 1))
      )
        start = this.openers.get(start - 1) ?? 0;
      else if (before === "(" && after === ")" && !this.isOperand(start - 2) && !scanner.isKeyword(start - 2))
        [start, end, depth] = [start - 1, end + 1, depth - 1];
      else break;
    }
    const [before, after] = [scanner.text(start - 1), scanner.text(end)];
    if (assignment.test(after) || /^(?:\+\+|--)$/.test(before) || (scanner.isCpp && before === ">>")) return use.stored;
    if (scanner.isCpp && after === "<<" && /^[;{})]$/.test(before)) return use.changed;
    const callee = this.calleeAt(this.open[depth - 1]);
    if (callee !== undefined && reader.test(callee)) return 0;
    if (!/^(?:[,);}:+])$/.test(after) || !/^(?:[(,={?:]|return)$/.test(before)) return flags;
    if (before === "=" && scanner.text(start - 3) === "&") return use.stored;
    if (before === ":" && after === ")") return flags | (scanner.text(start - 3) === "&" ? use.stored : use.copied);
    if (callee === undefined || before === "=") return before === "(" ? flags : flags | use.copied;
    const callees = this.callees.get(key) ?? [];
    if (!callees.includes(callee)) this.callees.set(key, [...callees, callee]);
    return flags | use.passed;
  }

  private receiverBefore(sign: number): Receiver {
    const { scanner, openers } = this;
    let last = sign - 1;
    while (scanner.text(last) === "]") last = (openers.get(last) ?? 0) - 1;
    const isResult = scanner.text(last) === ")";
    if (isResult) last = (openers.get(last) ?? 0) - 1;
    const before = scanner.text(last - 1);
    // A library's method may share its name with one of the program, and a pair's members are in no class that is read.
    const isOfLibrary = readingMethods.has(scanner.text(last)) || /^(?:first|second)$/.test(scanner.text(last));
    const name = scanner.isName(last) && before !== "::" && !isOfLibrary ? scanner.text(last) : "";
    return { name, form: isResult ? "result" : before === "." || before === "->" ? "member" : "variable" };
  }

  /** A product such as `a * b` passes for a declaration too, of a type that is then not found. */
  private noteDeclaration(index: number): void {
    const { scanner } = this;
    let last = index - 1;
    while (/^(?:[*&>]|&&|>>|const)$/.test(scanner.text(last))) last--;
    if (!scanner.isName(last)) return;
    let name = scanner.text(last);
    for (; scanner.text(last - 1) === "::" && scanner.isName(last - 2); last -= 2)
      name = `${scanner.text(last - 2)}::${name}`;
    if (scanner.isTag(last - 1) && !scanner.isCpp) name = `struct ${name}`;
    if (!this.typeNames.get(scanner.text(index))?.includes(name)) addTo(this.typeNames, scanner.text(index), name);
  }

  private note(index: number): void {
    const { scanner } = this;
    if (scanner.isKeyword(index)) return;
    const before = scanner.text(index - 1) === "template" ? "." : scanner.text(index - 1);
    const key = (before === "." || before === "->" ? "." : before === "::" ? before : "") + scanner.text(index);
    const end = scanner.afterTemplateArguments(index + 1) ?? index + 1;
    const next = scanner.text(end);
    const afterName = scanner.until(end + Number(scanner.isName(end) || next === ")"), "=", "{", ";", ",", "(");
    const isListed = scanner.isName(end) || next === ")" || next === "{";
    const flags =
      use.named |
      (next === "(" ? use.called : 0) |
      (/^(?:\*|&&?|::)$/.test(next) || (next === "const" && /^[*&]$/.test(scanner.text(end + 1)))
        ? 0
        : use.constructed) |
      (isListed && scanner.text(afterName + Number(scanner.text(afterName) === "=")) === "{" ? use.listed : 0) |
      this.accessAt(index, key) |
      (this.invoked.has(key) ? use.invoked : 0);
    if (key.startsWith(".") && flags & ~(use.named | use.constructed | use.listed)) {
      const receiver = this.receiverBefore(scanner.text(index - 1) === "template" ? index - 2 : index - 1);
      const isNew = !this.receivers
        .get(key.slice(1))
        ?.some(({ name, form }) => name === receiver.name && form === receiver.form);
      if (isNew) addTo(this.receivers, key.slice(1), receiver);
    } else if (/^[=;,)({[:]$/.test(scanner.text(index + 1)) && key === scanner.text(index)) this.noteDeclaration(index);
    for (const one of before === "::" ? [key, scanner.text(index - 2) + key] : [key])
      this.flags.set(one, (this.flags.get(one) ?? 0) | flags);
  }
}

export function usesIn(tokens: readonly Token[], language: CLanguage): Uses {
  const { flags, callees, receivers, typeNames } = new UseReader(tokens, language);
  return { flags, callees, receivers, typeNames };
}

/** However it is qualified. */
export function flagsOf({ flags }: Uses, name: string): number {
  return (flags.get(name) ?? 0) | (flags.get(`.${name}`) ?? 0) | (flags.get(`::${name}`) ?? 0);
}
