// What a token depends on when no syntax tree holds it. Its neighbours are all there is to go by, so only a few plain
// forms are known: a forward declaration, an assertion of a figure, a chain of members that ends in a value, and a
// whole argument of a function that takes the struct.
import { elementOf, memberOf, pointeeOf } from "../../languages/c/body/members";
import { closingBracket } from "../../languages/c/brackets";
import { integerLiteral } from "../../languages/c/preprocess/literals";
import type { Token } from "../../languages/c/preprocess/token";
import { bareKindOf, type Field, type RecordType, type Type } from "../../model/types";
import type { Written } from "../editing/written";
import type { Aspect, Dependence } from "./dependence";
import type { Subject } from "./subject";
import { pointerTo, type Value } from "./values";

export const tags: RegExp = /^(?:struct|union|class|const)$/;

const unread = "in code that is switched off, in a macro, or in syntax that was not read";
/** No fix changes what these say. */
const steadyTraits = /^is_(?:trivially_copyable|standard_layout|pod|trivial|aggregate)(?:_v)?$/;

export class UnreadToken {
  constructor(
    private readonly subject: Subject,
    private readonly written: Written,
    private readonly index: number,
    private readonly place: Token,
    /** It is in an argument whose parameter has the struct's type. */
    private readonly isTypedArgument: boolean,
  ) {}

  dependsOn(on: Aspect): Dependence {
    return { on, reason: this.reason, place: this.place };
  }

  asType(type: Type): Dependence | undefined {
    const holder = this.subject.holderIn(type);
    let before = -1;
    while (this.text(before) === "::" || tags.test(this.text(before))) before -= this.text(before) === "::" ? 2 : 1;
    const isTagged = tags.test(this.text(-1));
    const isDeclared = this.text(1) === ";" && (isTagged || /^(?:using|friend)$/.test(this.text(before)));
    // `Body::Kind` is another type, but `Body::save(` may start a method that is switched off.
    const isQualifier = this.text(1) === "::" && this.text(3) !== "(" && !/^(?:~|operator)$/.test(this.text(2));
    const isInTrait = this.text(before) === "<" && steadyTraits.test(this.text(before - 1));
    if (!holder || isDeclared || isQualifier || isInTrait) return undefined;
    if (!this.subject.isPlainData(holder)) {
      const isListed =
        [1, 2, 3].some((offset) => this.text(offset) === "{") &&
        !isTagged &&
        !/^(?:public|protected|private|:)$/.test(this.text(before));
      return isListed ? this.dependsOn("positions") : undefined;
    }
    const isMeasured = this.text(before) === "(" && /^sizeof$|offsetof$/.test(this.text(before - 1));
    return isMeasured
      ? this.asFigure(holder, before - 1, this.subject.bare(type) === holder)
      : this.dependsOn("anything");
  }

  asValue(value: Value, next: number = this.index + 1): Dependence | undefined {
    if (value.kind === "object") return this.asChain(value.type, next);
    return this.dependsOn(value.kind === "size" && !value.isOffset ? "size" : "bytes");
  }

  /** `result` is what the function returns, if that has to do with the struct. */
  asCall(result: Value | undefined): Dependence | undefined {
    const end = this.text(1) === "(" ? closingBracket(this.written.tokens, this.index + 1) : this.index;
    const hasList = this.written.tokens.slice(this.index, end).some(({ text }) => text === "{");
    return hasList ? this.dependsOn("anything") : result && this.asValue(result, end + 1);
  }

  /** It is read as if `this->` stood before it. */
  asMemberOf(owner: RecordType): Dependence | undefined {
    return this.asChain(pointerTo(owner).type, this.index - 1);
  }

  private get reason(): string {
    return `\`${this.place.text}\` is used ${unread}`;
  }

  private text(offset: number): string {
    return this.written.text(this.index + offset);
  }

  /** `sizeof(Body) == 32`, `sizeof(Body) % 16 == 0` or `offsetof(Body, mass) == 16`, with the operator at `start`. */
  private asFigure(record: RecordType, start: number, isRecord: boolean): Dependence {
    const { place } = this;
    const member = this.text(start) === "sizeof" ? undefined : this.text(2);
    const close = member === undefined ? 1 : 3;
    const numberAt = (offset: number): bigint | undefined => integerLiteral(this.text(offset))?.value;
    const modulus = this.text(close + 1) === "%" ? numberAt(close + 2) : undefined;
    const equals = close + (modulus ? 3 : 1);
    const value = this.text(close) === ")" && this.text(equals) === "==" ? numberAt(equals + 1) : undefined;
    const isWhole = /^(?:[,)]|&&)$/.test(this.text(equals + 2)) && /^(?:[,(]|&&)$/.test(this.text(start - 1));
    const what = member === undefined ? `the size of \`${record.name}\`` : `the offset of \`${member}\``;
    if (value === undefined || !isWhole || !isRecord) {
      return {
        on: member === undefined ? "size" : "bytes",
        reason: `${what} is used in a declaration, or ${unread}`,
        place,
      };
    }
    const reason = `${what} is asserted to be ${value}${modulus ? ` modulo ${modulus}` : ""}`;
    const figure = { value: Number(value), modulus: modulus ? Number(modulus) : undefined };
    return { on: "figure", record, member, ...figure, isAssertion: true, reason, place };
  }

  /** A chain such as `bodies[i].pos.x` that ends in a plain value depends on no more than that member's type. */
  private asChain(start: Type, next: number): Dependence | undefined {
    const { subject, written, index } = this;
    let type: Type | undefined = start;
    let field: Field | undefined;
    let at = next;
    while (type) {
      const text = at < index ? "->" : written.text(at);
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
    const holder = subject.holderIn(type ?? start);
    if (holder && !subject.isPlainData(holder)) return undefined;
    const isWhole = /^[,)]$/.test(written.text(at)) && /^[(,]$/.test(this.text(/^[&*]$/.test(this.text(-1)) ? -2 : -1));
    if (holder && type && isWhole && this.isTypedArgument) return undefined;
    const kind = bareKindOf(type);
    if (!kind || holder || kind === "array" || this.hasAddressTaken()) return this.dependsOn("anything");
    const isOneLane = kind === "scalar" && field?.type !== type;
    return field && { on: "member", field, isOneLane, reason: this.reason, place: this.place };
  }

  /** Whether an `&` stands before the chain that the token is in. After a cast it looks like the binary one. */
  private hasAddressTaken(): boolean {
    let before = -1;
    for (let depth = 0; this.text(before) !== ""; before--) {
      const text = this.text(before);
      if (text === "]") depth++;
      else if (text === "[" && depth > 0) depth--;
      else if (depth === 0 && !/^(?:\.|->|\()$/.test(text) && !/^(?:\.|->|\[)$/.test(this.text(before + 1))) break;
    }
    return this.text(before) === "&" && !/^[\w\]]/.test(this.text(before - 1).replace(/^return$/, ""));
  }
}
