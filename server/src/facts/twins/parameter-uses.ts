// What a kernel does with a struct that it is given, going by the tokens of its body and of the helpers it calls.
import type { FunctionDeclaration, Unit } from "../../languages/c/unit";
import type { Token } from "../../languages/c/preprocess/token";
import type { Crossing } from "./sharing";

interface Parameter {
  readonly owner: FunctionDeclaration;
  readonly index: number;
}

/** An open bracket, with the word before it if it is a parenthesis, and the commas so far. */
interface Bracket {
  readonly callee: string | undefined;
  commas: number;
}

/** Built-in functions that take many elements through one pointer. */
const takesMany = /^(?:async_work|prefetch)/;

function definitionOf(unit: Unit, name: string, from?: FunctionDeclaration): FunctionDeclaration | undefined {
  return unit.overloads(name, from?.scope ?? unit.globalScope).find(({ body }) => body);
}

function isUseOf(name: string, tokens: readonly Token[], at: number): boolean {
  const before = tokens[at - 1]?.text;
  return tokens[at]?.text === name && before !== "." && before !== "->";
}

/** Whether the kernel's body never names that parameter. */
export function isUnused(unit: Unit, { kernel, index }: Crossing): boolean {
  const owner = definitionOf(unit, kernel);
  const name = owner && unit.signatureOf(owner).parameters[index]?.name;
  if (!owner?.body || name === undefined) return false;
  const tokens = unit.tokensOf(owner.body);
  return !tokens.some((_, at) => isUseOf(name, tokens, at));
}

/** Whether a kernel may reach past the first element through that pointer. */
export function isIndexed(unit: Unit, { kernel, index }: Crossing): boolean {
  const owner = definitionOf(unit, kernel);
  if (!owner) return true;
  const queue: Parameter[] = [{ owner, index }];
  const followed = new Map<FunctionDeclaration, Set<number>>();
  for (const parameter of queue) {
    const indices = followed.get(parameter.owner) ?? new Set<number>();
    if (indices.has(parameter.index)) continue;
    followed.set(parameter.owner, indices.add(parameter.index));
    if (stepsThrough(unit, parameter, (next) => queue.push(next))) return true;
  }
  return false;
}

/** Looks at one function. `follow` gets each parameter of a helper that the pointer is passed to as it is. */
function stepsThrough(unit: Unit, { owner, index }: Parameter, follow: (next: Parameter) => void): boolean {
  const name = unit.signatureOf(owner).parameters[index]?.name;
  if (name === undefined || !owner.body) return true;
  const tokens = unit.tokensOf(owner.body);
  const brackets: Bracket[] = [];
  for (const [at, { text }] of tokens.entries()) {
    const [before, bracket] = [tokens[at - 1], brackets.at(-1)];
    if (text === "(" || text === "[" || text === "{") {
      brackets.push({ callee: text === "(" && before?.kind === "word" ? before.text : undefined, commas: 0 });
    } else if (text === ")" || text === "]" || text === "}") {
      brackets.pop();
    } else if (text === "," && bracket) {
      bracket.commas++;
    } else if (isUseOf(name, tokens, at) && !staysOnFirstElement(tokens, at)) {
      const isArgument = /^[(,]$/.test(before?.text ?? "") && /^[,)]$/.test(tokens[at + 1]?.text ?? "");
      if (!isArgument || !bracket?.callee || bracket.callee === "return" || takesMany.test(bracket.callee)) return true;
      // What a function in a file that was not found does with it is not known, and no reason for an alarm.
      const callee = definitionOf(unit, bracket.callee, owner);
      if (callee) follow({ owner: callee, index: bracket.commas });
    }
  }
  return false;
}

/** `p->a`, `p[0]` and `*p`, and uses that read no element at all. */
function staysOnFirstElement(tokens: readonly Token[], at: number): boolean {
  const text = (from: number, to: number): string =>
    tokens
      .slice(Math.max(at + from, 0), at + to + 1)
      .map((token) => token.text)
      .join("");
  const [before, after] = [text(-1, -1), text(1, 1)];
  if (after === "->") return true;
  if (after === "[") return text(1, 3) === "[0]" && before !== "&";
  if (before === "*") return after !== "++" && after !== "--";
  const isTested = before === "!" || /^(?:[=!]=|&&|\|\||\?)$/.test(after);
  // Only a macro that was not found can put a word right after it, and then nothing is known of the use.
  return isTested || text(-3, -1) === "(void)" || tokens[at + 1]?.kind === "word";
}
