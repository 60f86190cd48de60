// Accounts for every token that names the struct or a value of it. The flow marks each token that it has classified;
// any that is left lies in inactive code, in a macro or in syntax that was not parsed, and is judged by its neighbours.
import { addTo, remember } from "../../base/collections";
import type { Place, SourceFile } from "../../base/source";
import { elementOf, memberOf, pointeeOf, withBases } from "../../languages/c/body/members";
import { closingBracket } from "../../languages/c/brackets";
import { integerLiteral } from "../../languages/c/preprocess/literals";
import type { FunctionDeclaration } from "../../languages/c/unit";
import type { Variable } from "../../model/declarations";
import { type Field, type RecordType, type Type, withoutAliases } from "../../model/types";
import type { SyntaxNode } from "../../model/walk";
import { between } from "../editing/rewrite";
import type { Dependence } from "./dependence";
import type { Flow } from "./flow";
import type { Routine } from "./routine";
import type { Sources } from "./sources";
import { isContainerMember } from "./stores";
import { lastName, type Subject } from "./subject";
import { pointerTo, type Storage, type Value } from "./values";
import { tokensIn, type Written, writtenIn } from "../editing/written";

const unread = "in code that is switched off, in a macro, or in syntax that was not read";
const measures = /^(?:sizeof|alignof|_Alignof|__alignof__|offsetof|__builtin_offsetof)$/;
const tags = /^(?:struct|union|class|const)$/;

/** A name that stands for a value within some text, or everywhere. */
interface Watch {
  readonly value?: Value;
  readonly within?: Place;
  /** It is a member of this record, named without an object. */
  readonly owner?: RecordType;
  readonly isMember?: boolean;
  readonly isFunction?: boolean;
}

/** The holder in `offsetof(Holder, member)`, which the tree does not model. */
export function measuredAt({ ledger }: Flow, place: Place): RecordType | undefined {
  const [first, , ...rest] = tokensIn(place).filter(({ text }) => !tags.test(text));
  const holder = /offsetof$/.test(first?.text ?? "") ? ledger.holderNamed(rest[0]?.text ?? "") : undefined;
  if (holder && rest.at(-1)?.text === ")") ledger.markExactly(place);
  return holder;
}

export class Ledger {
  /** The struct has a comparison that is `= default`. */
  comparesByDefault: boolean = false;
  /** The names of the holders and their aliases. */
  readonly types: Map<string, Type> = new Map();
  private readonly watches: Map<string, Watch[]> = new Map();
  private readonly macros: Set<string> = new Set();
  private readonly definitions: Map<string, number> = new Map();
  private readonly marked: Map<SourceFile, Set<number>> = new Map();
  private readonly unparsed: Place[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly sources: Sources,
  ) {}

  /** Those of globals, members and functions, which other files may use. */
  get sharedNames(): string[] {
    return [...this.watches].filter(([, all]) => all.some(({ within }) => !within)).map(([name]) => name);
  }

  holderNamed(name: string): RecordType | undefined {
    const type = this.types.get(name);
    return type && this.subject.isIn(type) ? this.subject.holderIn(type) : undefined;
  }

  watchValue({ name, reach }: Storage, value: Value, within: Place): void {
    addTo(this.watches, name, { value, within: reach === "local" ? within : undefined, isMember: reach === "member" });
  }

  watchFunction(name: string, value: Value | undefined): void {
    addTo(this.watches, name, { value, isFunction: true });
  }

  watchMembers(owner: RecordType, within: Place): void {
    addTo(this.watches, "this", { value: pointerTo(owner), within });
    for (const { name } of [...withBases(owner)].flatMap(({ fields }) => fields))
      addTo(this.watches, name, { owner, within });
  }

  isWatchedFunction(name: string): boolean {
    return this.watches.get(name)?.some(({ isFunction }) => isFunction) === true;
  }

  valuesOfMember(name: string): Value[] {
    return (this.watches.get(name) ?? []).flatMap(({ value, isMember }) => (isMember && value ? value : []));
  }

  /** The macros of a file whose bodies have the word. Each use of them is then a use of the word. */
  macrosWriting(file: SourceFile, word: string): string[] {
    const written = writtenIn(file);
    const names = written.indicesOf(word).flatMap((index) => {
      const directive = written.directiveAround(index);
      return directive?.name === "define" && index > directive.start + 2 && !isParameter(written, index)
        ? directive.subject
        : [];
    });
    for (const name of names) this.macros.add(name);
    return names;
  }

  /** All its tokens, but for the operands of `sizeof` and its kin. */
  mark(place: Place): void {
    const written = writtenIn(place.source);
    for (let index = written.indexAt(place.start); index < written.indexAt(place.end); index++) {
      if (measures.test(written.text(index)) && !place.fromMacro) index = closingBracket(written.tokens, index + 1);
      else this.markIndex(written, index);
      // The arguments of a macro are accounted for where they end up.
      if (place.fromMacro) return;
    }
  }

  markExactly(place: Place): void {
    const written = writtenIn(place.source);
    for (let index = written.indexAt(place.start); index < written.indexAt(place.end); index++)
      this.markIndex(written, index);
  }

  account(node: SyntaxNode): void {
    const { source, start, end, fromMacro } = node.place;
    if (node.kind === "other") {
      if (node.mentions.some((name) => this.types.has(name) || this.watches.has(name))) this.unparsed.push(node.place);
    } else if (fromMacro) {
      this.mark(node.place);
    }
    if (node.kind === "member") this.mark(node.namePlace);
    else if (node.kind === "cast" && this.isUnderstood(node.type)) this.mark(node.typePlace);
    else if (node.kind === "sizeof" && !node.operand && this.isUnderstood(node.of) && !fromMacro)
      this.markExactly(node.place);
    else if (node.kind === "construct" && this.isUnderstood(node.type)) {
      const opening = tokensIn(node.place).find(({ text }) => /^[({[]$/.test(text));
      this.mark({ ...node.place, end: opening?.start ?? end });
    } else if (node.kind === "name") {
      const isValue = node.variable ?? node.field ?? node.constant !== undefined;
      const angle = tokensIn(node.place).find(({ text }) => text === "<");
      if (isValue || !this.types.has(lastName(node.name)))
        this.mark({ source, start, end: angle?.start ?? end, fromMacro });
    }
  }

  accountForDeclaration({ place, typePlace, type, spelling }: Variable | Field): void {
    // An unnamed parameter has the place of its first token.
    if (place.start !== typePlace.start || place.fromMacro) this.mark(place);
    if (this.isUnderstood(type) || isContainerMember(spelling)) this.mark(typePlace);
  }

  accountForFunction({ returns, place, roots }: Routine, { place: name, head, body }: FunctionDeclaration): void {
    this.mark(name);
    if (!this.isUnderstood(returns)) return;
    this.mark(between(place.source, place.start, name.start));
    const arrow = tokensIn(head.place).findLast(({ text }) => text === "->");
    const isTrailing = arrow && roots.length === 1 && tokensIn(head.place).every(({ text }) => text !== ":");
    if (isTrailing) this.mark(between(place.source, arrow.end, body?.place.start ?? place.end));
  }

  /** Whether the type is one that the flow follows, or plainly another struct of the same name. */
  isUnderstood(type: Type | undefined): boolean {
    const bare = type && this.subject.bare(type);
    if (bare?.kind === "pointer") return this.isUnderstood(bare.to);
    if (bare?.kind === "array") return this.isUnderstood(bare.element);
    if (bare?.kind === "library") return bare.args.some((each) => typeof each === "object" && this.isUnderstood(each));
    return (
      bare?.kind === "record" || (bare?.kind === "incomplete" && "template" in bare && !!this.subject.holderIn(bare))
    );
  }

  /** What the tokens that nothing has marked depend on. `isReadElsewhere` excuses those that the other side reads. */
  *dependences(isReadElsewhere: (token: Place) => boolean): Generator<Dependence> {
    for (const word of new Set([...this.types.keys(), ...this.watches.keys(), ...this.macros])) {
      const watches = this.watches.get(word) ?? [];
      const isLocal = watches.every(({ within }) => within) && !this.types.has(word) && !this.macros.has(word);
      const files = isLocal
        ? new Set(watches.flatMap(({ within }) => within?.source ?? []))
        : this.sources.filesWith(word);
      for (const written of word === "" ? [] : [...files].map(writtenIn)) {
        for (const index of written.indicesOf(word)) {
          const found = this.isAccountedFor(written, index) ? undefined : this.judge(written, index);
          if (found?.place && !isReadElsewhere(found.place)) yield found;
        }
      }
    }
  }

  private markIndex({ source }: Written, index: number): void {
    remember(this.marked, source, () => new Set<number>()).add(index);
  }

  private isAccountedFor(written: Written, index: number): boolean {
    const token = written.tokens[index];
    const directive = written.directiveAround(index);
    // A macro is judged where it is used, unless another build may take another definition.
    if (directive)
      return (
        directive.name !== "define" ||
        index === directive.start + 2 ||
        isParameter(written, index) ||
        this.definitionsOf(directive.subject) === 1
      );
    if (!token || !this.marked.get(written.source)?.has(index)) return false;
    if (this.definitionsOf(calleeAround(written, index)) > 1) return false;
    const isInside = ({ source, start, end }: Place): boolean =>
      source === token.source && start <= token.start && token.start < end;
    return !this.macros.has(token.text) || !this.unparsed.some(isInside);
  }

  private definitionsOf(macro: string): number {
    return remember(this.definitions, macro, () => {
      const directives =
        macro === "" ? [] : this.sources.filesWith(macro).flatMap((file) => writtenIn(file).directives);
      return directives.filter(({ name, subject }) => name === "define" && subject === macro).length;
    });
  }

  private judge(written: Written, index: number): Dependence | undefined {
    const place = written.tokens[index];
    if (!place) return undefined;
    const { text } = place;
    const reason = `\`${text}\` is used ${unread}`;
    const isSelected = /^(?:\.|->)$/.test(written.text(index - 1));
    if (this.macros.has(text)) return { on: "anything", reason, place };
    if (this.types.has(text) && !isSelected) return this.judgeType(written, index, { reason, place });
    for (const { value, within, owner, isMember, isFunction } of this.watches.get(text) ?? []) {
      const isWithin =
        !within || (within.source === place.source && within.start <= place.start && place.start < within.end);
      if (!isWithin || (!isFunction && isSelected !== (isMember === true))) continue;
      const end = isFunction ? closingBracket(written.tokens, index + 1) : index;
      const hasList = written.tokens.slice(index, end).some((token) => token.text === "{");
      if (hasList) return { on: "anything", reason, place };
      if (owner) return this.judgeValue(written, index - 1, index, pointerTo(owner).type, { reason, place });
      if (value?.kind === "object") return this.judgeValue(written, end + 1, index, value.type, { reason, place });
      if (value) return { on: value.kind === "size" ? "size" : "bytes", reason, place };
    }
    return undefined;
  }

  private judgeType(written: Written, index: number, use: { reason: string; place: Place }): Dependence | undefined {
    const text = (offset: number): string => written.text(index + offset);
    const type = this.types.get(text(0));
    const holder = this.subject.holderIn(type);
    let before = -1;
    while (text(before) === "::" || tags.test(text(before))) before -= text(before) === "::" ? 2 : 1;
    const isDeclared = text(1) === ";" && (tags.test(text(-1)) || /^(?:using|friend)$/.test(text(before)));
    if (!holder || isDeclared || text(1) === "::") return undefined;
    if (!this.subject.isPlainData(holder)) {
      const isListed = [1, 2, 3].some((offset) => text(offset) === "{") && !tags.test(text(-1));
      return isListed ? { on: "positions", ...use } : undefined;
    }
    const operator = text(before) === "(" ? text(before - 1) : "";
    if (!/^sizeof$|offsetof$/.test(operator)) return { on: "anything", ...use };
    const member = operator === "sizeof" ? undefined : text(2);
    const close = member === undefined ? 1 : 3;
    const literal = text(close) === ")" && text(close + 1) === "==" ? integerLiteral(text(close + 2)) : undefined;
    const isWhole = literal && /^(?:[,)]|&&)$/.test(text(close + 3)) && /^(?:[,(]|&&)$/.test(text(before - 2));
    const what = member === undefined ? `the size of \`${holder.name}\`` : `the offset of \`${member}\``;
    if (!isWhole || this.subject.bare(type ?? holder) !== holder) {
      return {
        on: member === undefined ? "size" : "bytes",
        reason: `${what} is used in a declaration, or ${unread}`,
        place: use.place,
      };
    }
    const value = Number(literal.value);
    return {
      on: "figure",
      record: holder,
      member,
      value,
      isAssertion: true,
      reason: `${what} is asserted to be ${value}`,
      place: use.place,
    };
  }

  /** A chain such as `bodies[i].pos.x` that ends in a plain value depends on no more than that member's type. */
  private judgeValue(
    written: Written,
    from: number,
    first: number,
    start: Type,
    use: { reason: string; place: Place },
  ): Dependence | undefined {
    const { subject } = this;
    let type: Type | undefined = start;
    let field: Field | undefined;
    // A member that is named without an object is read as if `this->` stood before it.
    for (let at = from; type;) {
      const text = at < first ? "->" : written.text(at);
      const bare: Type = subject.bare(type);
      if (text === "[") [type, at] = [elementOf(bare), closingBracket(written.tokens, at) + 1];
      else if (text !== "." && text !== "->") break;
      else if (/^(?:size|empty)$/.test(written.text(at + 1)) && subject.holderIn(bare)) return undefined;
      else {
        const object: Type | undefined = text === "." ? bare : pointeeOf(bare);
        const member = memberOf(object && subject.bare(object), written.text(at + 1));
        if (subject.is(member.record)) field ??= member.field;
        [type, at] = [member.type, at + 2];
      }
    }
    const isAddress = written.text(first - 1) === "&" && !/^[\w\])]/.test(written.text(first - 2));
    const holder = subject.holderIn(type ?? start);
    if (holder && !subject.isPlainData(holder)) return undefined;
    const kind = type && withoutAliases(type).kind;
    if (!kind || holder || kind === "array" || isAddress) return { on: "anything", ...use };
    return field && { on: "member", field, isOneLane: kind === "scalar" && field.type !== type, ...use };
  }
}

/** Whether the word is a parameter of the macro that it stands in. */
function isParameter(written: Written, index: number): boolean {
  const open = (written.directiveAround(index)?.start ?? index) + 3;
  const isFunctionLike = written.text(open) === "(" && written.tokens[open]?.spaceBefore === false;
  const parameters = isFunctionLike ? written.tokens.slice(open, closingBracket(written.tokens, open)) : [];
  return parameters.some(({ text }) => text === written.text(index));
}

/** The word before the parentheses that the token is in. */
function calleeAround(written: Written, index: number): string {
  let depth = 0;
  for (let at = index - 1; !/^[;{}]?$/.test(written.text(at)); at--) {
    if (written.text(at) === ")") depth++;
    else if (written.text(at) === "(" && depth-- === 0)
      return written.tokens[at - 1]?.kind === "word" ? written.text(at - 1) : "";
  }
  return "";
}
