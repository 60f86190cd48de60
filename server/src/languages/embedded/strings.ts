// Finds every string that a host file builds: in one expression, as a list of lines, or by appending to a variable.
import { addTo } from "../../base/collections";
import type { HostLanguage } from "../language";
import type { Chain } from "./chains";
import { ChainReader, holeAt, join } from "./chains";
import type { Block, HostToken } from "./host-tokens";
import { hostTokens } from "./host-tokens";
import { holdsWholeKernel } from "./pieces";
import type { Run } from "../../base/embedding";
import { closeDoubt, openDoubt, textOf } from "./runs";
import type { Treatment } from "./templates";

interface Built {
  readonly runs: Run[];
  /** The variable that holds it. */
  readonly name?: string;
  readonly block: Block;
  /** The token after its last part. */
  next: number;
}

const appendsTo = /(?:^| )(\S*) ?(?:\w+ (?:\.|->) )?\b(\w+) (\+=|<<|\. (\w+) \(|= \2 \+)(?: \()?$/;
const assignsTo = /(\w+) (?:\[ (?:\w+ )?\] |: \w+ )?= (?:[\w.: ]*\( )*$/;

export function builtStrings(text: string, language: HostLanguage): Run[][] {
  return new StringFinder(text, language).find();
}

class StringFinder {
  private readonly tokens: readonly HostToken[];
  private readonly reader: ChainReader;
  private readonly built: Built[] = [];
  private readonly byVariable: Map<string, Built> = new Map();
  private readonly byList: Map<number, Built> = new Map();
  private readonly treatments: Map<string, Treatment[]> = new Map();

  constructor(
    private readonly text: string,
    private readonly language: HostLanguage,
  ) {
    this.tokens = hostTokens(text, language.lexicon);
    this.reader = new ChainReader(text, this.tokens, language);
  }

  find(): Run[][] {
    for (let at = 0; at < this.tokens.length; at = this.reader.literalEnd(at) ?? at + 1) {
      const token = this.tokens[at];
      if (!token || this.reader.used.has(at)) continue;
      if (this.reader.literalEnd(at) !== undefined) this.readChain(at, token);
      else if (token.kind === "word") this.noteMention(at, token);
    }
    return this.built.map(({ runs, name }) => this.reader.filler.fill(runs, this.treatments.get(name ?? "") ?? []));
  }

  private readChain(at: number, token: HostToken): void {
    const before = this.tokens.slice(Math.max(0, at - 12), at).map((earlier) => earlier.text.slice(0, 200));
    const [, lead, target, , method] = appendsTo.exec(before.join(" ")) ?? [];
    const isAppend = target !== undefined && lead !== "<<" && (method === undefined || this.appendsWith(method));
    const chain = this.reader.read(at, !isAppend && /^(?:\+|<<)$/.test(before.at(-1) ?? ""));
    if (this.isDocstring(chain)) return;
    if (isAppend) {
      const addsLine = this.language.strings.lineMethods.includes(method ?? "");
      this.append(target, chain, token.block, /^(?:\)|else|:)$/.test(lead ?? ""), addsLine ? "\n" : "");
    } else if (this.isInList(chain, token.opener)) {
      this.addLine(chain, token);
    } else {
      this.start(chain, token.block, assignsTo.exec(`${before.join(" ")} `)?.[1]);
    }
  }

  private start(chain: Chain, block: Block, name?: string): Built {
    const built = { runs: chain.runs, name, block, next: chain.next };
    this.built.push(built);
    if (name !== undefined) this.byVariable.set(name, built);
    return built;
  }

  private append(name: string, chain: Chain, block: Block, isGuarded: boolean, separator: string): void {
    const built = this.byVariable.get(name);
    if (!built || built.block.end <= chain.first) {
      this.start(chain, isGuarded ? { end: chain.first } : block, name);
      return;
    }
    const { start, end } = chain.runs[0] ?? { start: 0, end: 0 };
    if (!isGuarded && block === built.block) {
      join(built.runs, chain.runs, chain.first - built.next <= 6 ? "fixed" : undefined, separator);
    } else if (/[;}#]/.test(textOf(chain.runs))) {
      join(built.runs, [{ text: openDoubt, start, end: start }, ...chain.runs], undefined);
      built.runs.push({ text: closeDoubt, start: end, end });
    } else {
      built.runs.push(holeAt(start, end));
    }
    built.next = chain.next;
  }

  /** An element that is a whole kernel may be one of several programs, so it stands alone. */
  private addLine(chain: Chain, { opener, block, start }: HostToken): void {
    const built = this.byList.get(opener);
    if (holdsWholeKernel(textOf(chain.runs))) {
      this.byList.delete(opener);
      this.start(chain, block);
    } else if (!built) {
      const name = this.textAt(opener - 1) === "=" ? this.textAt(opener - 2) : undefined;
      this.byList.set(opener, this.start(chain, this.tokens[opener]?.block ?? block, name));
    } else {
      const between = this.text.slice(this.tokens[built.next - 1]?.end, start);
      const isNext = chain.first === built.next + 1;
      if (!isNext) join(built.runs, [holeAt(start, start)], undefined, "\n");
      // C passes the number of lines on, so their number must stay.
      const joint = !this.language.strings.countsLines && /^[\s,]*$/.test(between) ? "free" : "fixed";
      const isPlain = isNext && this.tokens[built.next - 1]?.kind === "string";
      join(built.runs, chain.runs, isPlain ? joint : undefined, built.runs.at(-1)?.text.endsWith("\n") ? "" : "\n");
      built.next = chain.next;
    }
  }

  /** A variable that is named for any purpose but appending a literal may gain text that cannot be seen. */
  private noteMention(at: number, token: HostToken): void {
    const format = /^[,)]$/.test(this.textAt(at + 1)) ? this.reader.formatAround(at) : undefined;
    const treatments = format ? [format] : this.reader.treatmentsAt(at + 1).treatments;
    for (const treatment of treatments) addTo(this.treatments, token.text, treatment);
    const built = this.byVariable.get(token.text);
    if (!built || built.next > at || built.block.end <= at) return;
    const after = this.tokens.slice(at + 1, at + 6).map((later) => later.text);
    const [operator, method] = /^(?:\+=|<<|\. (\w+) \(|= \w+ \+|\+) (?:\( )?"/.exec(after.join(" ")) ?? [];
    const appendsLiteral = operator !== undefined && (method === undefined || this.appendsWith(method));
    if (!appendsLiteral && built.runs.at(-1)?.quoting) built.runs.push(holeAt(token.start, token.end));
  }

  private appendsWith(method: string): boolean {
    const { appendMethods, lineMethods } = this.language.strings;
    return appendMethods.includes(method) || lineMethods.includes(method);
  }

  private isDocstring({ first, next }: Chain): boolean {
    const standsAlone = /^;?$/.test(this.textAt(first - 1)) && /^;?$/.test(this.textAt(next));
    return this.language.strings.hasDocstrings === true && standsAlone;
  }

  private isInList({ first, next }: Chain, opener: number): boolean {
    const isElement = (first === opener + 1 || this.textAt(first - 1) === ",") && /^[,)\]}]$/.test(this.textAt(next));
    if (!isElement) return false;
    if (this.textAt(opener) !== "(") return this.textAt(opener) === this.language.strings.listOpener;
    return /^(?:join|of|asList)$/.test(this.textAt(opener - 1)) || /^(?:join|concat)$/.test(this.textAt(opener - 2));
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? "";
  }
}
