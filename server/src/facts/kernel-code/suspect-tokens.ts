// Whether an OpenCL C body's tokens have the shape of anything that a kernel rule reports. Parsing costs far more.
import { attributeKeywords, classKeys, typeofKeywords } from "../../languages/c/keywords";
import type { Unit } from "../../languages/c/unit";
import { withoutAliases, type Type } from "../../model/types";
import { holdsVector } from "../../model/vector-holders";
import { asVector } from "../../model/vectors";
import type { Token } from "../../languages/c/preprocess/token";

const beforeExpression = /^(return|else|do)$/;

/** Nothing else puts parentheses inside a type that matters here. */
function takesParentheses(word: string): boolean {
  return typeofKeywords.has(word) || attributeKeywords.has(word);
}

function isZeroList(tokens: readonly Token[], open: number): boolean {
  return tokens[open + 1]?.text === "0" && tokens[open + 2]?.text === "}";
}

function isVectorPointer(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" && asVector(bare.to) !== undefined;
}

export class SuspectTokens {
  private readonly types: Map<string, Type | undefined> = new Map();

  constructor(private readonly unit: Unit) {}

  private typeNamed({ kind, text }: Token): Type | undefined {
    if (kind === "word" && !this.types.has(text)) this.types.set(text, this.unit.typeNamed(text));
    return this.types.get(text);
  }

  private names(tokens: readonly Token[], test: (type: Type) => boolean): boolean {
    return tokens.some((token) => {
      const type = this.typeNamed(token);
      return type ? test(type) : typeofKeywords.has(token.text);
    });
  }

  private mayHoldVector(tokens: readonly Token[]): boolean {
    return this.names(tokens, holdsVector) || tokens.some(({ text }) => classKeys.has(text));
  }

  /** Parentheses that follow no name hold a type or an expression. */
  private isSuspectCast(inside: readonly Token[], next: Token | undefined): boolean {
    if (next?.text === "{") return this.mayHoldVector(inside);
    const hasStar = inside.some(({ text }) => text === "*");
    return this.names(inside, hasStar ? (type) => asVector(type) !== undefined : isVectorPointer);
  }

  /** A table of vectors may be huge. It is plainly right if each of its elements is a literal or a brace list. */
  areInValue(type: Type, tokens: readonly Token[]): boolean {
    let dimensions = 0;
    let bare = withoutAliases(type);
    for (; bare.kind === "array"; bare = withoutAliases(bare.element)) dimensions++;
    if (bare.kind !== "vector") return true;
    let depth = 0;
    const hasBareElement = tokens.some(({ text }, index) => {
      if (/^[({]$/.test(text)) depth++;
      else if (/^[)}]$/.test(text)) depth--;
      if (depth > dimensions || (text !== "{" && text !== ",")) return false;
      return !/^[{}]$/.test(tokens[index + 1]?.text ?? "") && !this.endsVectorCast(tokens, index + 3);
    });
    return hasBareElement || this.areIn(tokens);
  }

  areIn(tokens: readonly Token[]): boolean {
    /** For each open bracket, its index if it groups or casts, and else -1. */
    const open: number[] = [];
    let declarationStart = 0;
    let lastClosed = -1;
    for (let index = 0; index < tokens.length; index++) {
      const previous = tokens[index - 1];
      switch (tokens[index]?.text) {
        // The names of local types are not looked up here.
        case "typedef":
        case "printf":
          return true;
        case "(":
          open.push(this.takesArguments(tokens, index) ? -1 : index);
          break;
        case "{":
          if (
            previous?.text === "=" &&
            !isZeroList(tokens, index) &&
            this.mayHoldVector(tokens.slice(declarationStart, index))
          )
            return true;
          if (previous && (classKeys.has(previous.text) || classKeys.has(tokens[index - 2]?.text ?? ""))) return true;
          declarationStart = index;
          open.push(-1);
          break;
        case "[":
          open.push(-1);
          break;
        case ")": {
          const start = open.pop() ?? -1;
          const isFlat =
            start > lastClosed || tokens.slice(start + 1, start + 6).some(({ text }) => takesParentheses(text));
          const mayBeType = start >= 0 && isFlat && tokens[start + 1]?.kind === "word";
          lastClosed = index;
          if (mayBeType && this.isSuspectCast(tokens.slice(start + 1, index), tokens[index + 1])) return true;
          break;
        }
        case "]":
        case "}":
          open.pop();
          break;
        case ",":
          if ((open.at(-1) ?? -1) >= 0) return true;
          break;
        case ";":
          declarationStart = index;
      }
    }
    return false;
  }

  /** A call's, a statement's or a vector literal's parentheses, in which a comma is no operator or is meant as one. */
  private takesArguments(tokens: readonly Token[], open: number): boolean {
    const previous = tokens[open - 1];
    return previous?.kind === "word" ? !beforeExpression.test(previous.text) : this.endsVectorCast(tokens, open - 1);
  }

  private endsVectorCast(tokens: readonly Token[], close: number): boolean {
    const name = tokens[close - 1];
    return tokens[close]?.text === ")" && name !== undefined && asVector(this.typeNamed(name)) !== undefined;
  }
}
