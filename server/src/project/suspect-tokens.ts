// Whether a body's tokens have the shape of anything that a kernel rule reports. Parsing costs ten times as much.
import type { Token } from "../preprocess/token";

const beforeExpression: RegExp = /^(return|else|do)$/;
const afterStar: RegExp = /^(\)|const|volatile|restrict|__restrict|(__)?private)$/;

/** `vectorWord` matches the words that lead to a vector type. */
export function hasSuspectTokens(tokens: readonly Token[], vectorWord: RegExp): boolean {
  /** For each open bracket, whether a comma directly inside it is the comma operator. */
  const open: boolean[] = [];
  let statementStart = 0;
  const namesVector = (from: number, to: number): boolean =>
    tokens.slice(Math.max(from, 0), to).some(({ kind, text }) => kind === "word" && vectorWord.test(text));

  for (let index = 0; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    const previous = tokens[index - 1];
    switch (text) {
      case "printf":
      case "typedef":
      case "struct":
      case "union":
        if (text === "printf" || tokens.slice(index, index + 8).some((token) => /^(typedef|\{)$/.test(token.text))) {
          return true;
        }
        break;
      case "(":
        open.push(previous?.kind === "word" ? beforeExpression.test(previous.text) : !endsVectorCast(tokens, index));
        break;
      case "{":
        // An initialiser or a compound literal, unless it is the block of an `if` or a loop.
        if (
          /^[=)]$/.test(previous?.text ?? "") &&
          namesVector(previous?.text === "=" ? statementStart : index - 8, index)
        ) {
          return true;
        }
        open.push(false);
        break;
      case "[":
        open.push(false);
        break;
      case ")":
        // `(Name)` may be a cast through a typedef of a pointer.
        if (
          tokens[index - 2]?.text === "(" &&
          tokens[index - 3]?.kind !== "word" &&
          isAliasCast(tokens, index, vectorWord)
        ) {
          return true;
        }
        open.pop();
        break;
      case "]":
      case "}":
        open.pop();
        break;
      case ",":
        if (open.at(-1)) return true;
        break;
      case "*":
        if (afterStar.test(tokens[index + 1]?.text ?? "") && namesVector(index - 4, index)) return true;
        break;
      case ";":
        statementStart = index + 1;
    }
  }
  return false;
}

const builtinVector: RegExp = /^(u?(char|short|int|long)|half|float|double)([2348]|16)$/;

function endsVectorCast(tokens: readonly Token[], open: number): boolean {
  return tokens[open - 1]?.text === ")" && builtinVector.test(tokens[open - 2]?.text ?? "");
}

function isAliasCast(tokens: readonly Token[], close: number, vectorWord: RegExp): boolean {
  const name = tokens[close - 1];
  const next = tokens[close + 1];
  const startsOperand = next?.kind === "word" || next?.text === "(" || next?.text === "&";
  return startsOperand && name?.kind === "word" && !builtinVector.test(name.text) && vectorWord.test(name.text);
}
