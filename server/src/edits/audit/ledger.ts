// Accounts for every token that names the struct or a value of it. The flow marks each token that it has classified;
// any that is left lies in inactive code, in a macro or in syntax that was not parsed, and is judged in `unread-token.ts`.
import { addTo, remember } from "../../base/collections";
import type { Place, SourceFile } from "../../base/source";
import { withBases } from "../../languages/c/body/members";
import { closingBracket } from "../../languages/c/brackets";
import type { FunctionDeclaration, Scope } from "../../languages/c/unit";
import type { Variable } from "../../model/declarations";
import type { Field, RecordType, Type } from "../../model/types";
import type { SyntaxNode } from "../../model/walk";
import { between } from "../editing/rewrite";
import type { Dependence } from "./dependence";
import type { Flow } from "./flow";
import type { Routine } from "./routine";
import type { Sources } from "./sources";
import { isContainerMember } from "./stores";
import { lastName, type Subject } from "./subject";
import { tags, UnreadToken } from "./unread-token";
import { pointerTo, type Storage, type Value } from "./values";
import { tokensIn, type Written, writtenIn } from "../editing/written";

const measures = /^(?:sizeof|alignof|_Alignof|__alignof__|offsetof|__builtin_offsetof)$/;

/** A name that stands for a value within some text, or everywhere. */
interface Watch {
  readonly value?: Value;
  readonly within?: Place;
  /** It is a member of this record, named without an object. */
  readonly owner?: RecordType;
  /** It is a template's parameter, bound to this type. */
  readonly argument?: Type;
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
  private readonly memberNames: Map<RecordType, ReadonlySet<string>> = new Map();
  private readonly macros: Set<string> = new Set();
  private readonly typedParameters: Set<string> = new Set();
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

  /** The function's body takes the struct with its type at that position, and is audited. */
  noteTypedParameter(name: string, index: number): void {
    this.typedParameters.add(`${name} ${index}`);
  }

  watchMembers(owner: RecordType, within: Place): void {
    addTo(this.watches, "this", { value: pointerTo(owner), within });
    const members = remember(this.memberNames, owner, () => {
      const names = [...withBases(owner)].flatMap(({ fields }) => fields.map(({ name }) => name));
      // A macro may write one where it is not spelled.
      for (const name of names) remember(this.watches, name, () => []);
      return new Set(names);
    });
    for (const name of new Set(tokensIn(within).map(({ text }) => text)))
      if (members.has(name)) addTo(this.watches, name, { owner, within });
  }

  /** The parameters of a template's instance that are bound to a holder. */
  watchArguments(scope: Scope | undefined, within: Place): void {
    for (const [name, entity] of scope?.names ?? []) {
      if (entity.kind === "type" && this.subject.isIn(entity.type))
        addTo(this.watches, name, { argument: entity.type, within });
    }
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
    const items = node.kind === "list" ? node.items : node.kind === "construct" ? node.args : [];
    for (const { namePlace } of items) if (namePlace) this.mark(namePlace);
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
    const written = writtenIn(name.source);
    let first = written.indexAt(name.start);
    while (/^(?:::|~)$/.test(written.text(first - 1))) first -= written.text(first - 1) === "~" ? 1 : 2;
    this.mark({ ...name, start: name.fromMacro ? name.start : (written.tokens[first]?.start ?? name.start) });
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
        const inScope = ({ within }: Watch): number[] =>
          within?.source === written.source ? written.indicesIn(word, within) : [];
        const indices = isLocal ? new Set(watches.flatMap(inScope).sort((a, b) => a - b)) : written.indicesOf(word);
        for (const index of indices) {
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
    if (this.definitionsOf(callAround(written, index).name) > 1) return false;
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
    const call = callAround(written, index);
    const token = new UnreadToken(
      this.subject,
      written,
      index,
      place,
      this.typedParameters.has(`${call.name} ${call.position}`),
    );
    const isSelected = /^(?:\.|->)$/.test(written.text(index - 1));
    const type = this.types.get(place.text);
    if (this.macros.has(place.text)) return token.dependsOn("anything");
    if (type && !isSelected) return token.asType(type);
    const watches = (this.watches.get(place.text) ?? []).filter(({ within, isMember, isFunction }) => {
      if (!within) return isFunction === true || isSelected === (isMember === true);
      const isWithin = within.source === place.source && within.start <= place.start && place.start < within.end;
      return isWithin && !isSelected && written.text(index - 1) !== "::";
    });
    for (const { value, owner, argument, isFunction } of watches) {
      if (argument && measures.test(written.text(index - 2))) return token.asType(argument);
      const found = owner ? token.asMemberOf(owner) : isFunction ? token.asCall(value) : value && token.asValue(value);
      if (found) return found;
    }
    return undefined;
  }
}

/** Whether the word is a parameter of the macro that it stands in. */
function isParameter(written: Written, index: number): boolean {
  const open = (written.directiveAround(index)?.start ?? index) + 3;
  const isFunctionLike = written.text(open) === "(" && written.tokens[open]?.spaceBefore === false;
  const parameters = isFunctionLike ? written.tokens.slice(open, closingBracket(written.tokens, open)) : [];
  return parameters.some(({ text }) => text === written.text(index));
}

interface ArgumentSlot {
  readonly name: string;
  readonly position: number;
}

const noCall: ArgumentSlot = { name: "", position: 0 };
const slotsByFile: WeakMap<Written, readonly ArgumentSlot[]> = new WeakMap();

/** The word before the parentheses that the token is in, and which argument the token is part of. */
function callAround(written: Written, index: number): ArgumentSlot {
  return remember(slotsByFile, written, () => slotsIn(written))[index] ?? noCall;
}

function slotsIn({ tokens }: Written): ArgumentSlot[] {
  const open: ArgumentSlot[] = [];
  return tokens.map(({ text }, index) => {
    const [slot = noCall, before] = [open.at(-1), tokens[index - 1]];
    if (text === ";" || text === "{" || text === "}") open.length = 0;
    else if (text === "(") open.push({ name: before?.kind === "word" ? before.text : "", position: 0 });
    else if (text === ")") open.pop();
    else if (text === "," && open.pop()) open.push({ name: slot.name, position: slot.position + 1 });
    return slot;
  });
}
