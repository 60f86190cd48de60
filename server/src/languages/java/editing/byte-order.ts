// Gives a `ByteBuffer` the device's byte order. That changes every byte that it stores, so the edit is safe only if the
// bytes are seen by nothing but OpenCL and the buffer's own typed methods.
import { insertAfter } from "../../../base/edits";
import type { Place } from "../../../base/source";
import type { Hazard } from "../../../model/finding";
import type { CallEdit } from "../../call-editing";
import { closerAfter, hasAt, openerBefore, type Snippet, snippetAt, snippetOfFile } from "../../parsing/snippet";
import { javaLexicon } from "../lexicon";
import { className } from "./names";

const viewMakers: ReadonlySet<string> = new Set(["slice", "duplicate", "asReadOnlyBuffer"]);
/** These return the buffer itself. */
const chaining = /^(?:put(?:Short|Char|Int|Long|Float|Double)|flip|rewind|clear|mark|reset|position|limit)$/;
/** These return numbers, or a view that shows only whole numbers. */
const ending = /^(?:get(?:Short|Char|Int|Long|Float|Double)|as(?!ReadOnly)\w+Buffer|capacity|remaining|hasRemaining)$/;
const openClCall = /^cl[A-Z]/;

/** What a name or an expression holds: the buffer, or the array behind it. */
type Held = "buffer" | "array";

function makerOf(creation: Snippet): { readonly name: string; readonly args: Snippet } {
  const open = openerBefore(creation, creation.length - 1);
  return { name: creation[open - 1]?.text ?? "", args: creation.slice(open + 1, -1) };
}

export function bigEndianCause(creation: Place): string {
  return viewMakers.has(makerOf(snippetAt(creation, javaLexicon)).name)
    ? "a slice or duplicate of a `ByteBuffer` is big-endian again"
    : "a `ByteBuffer` starts big-endian";
}

/** Follows the bytes of one buffer through a file's tokens. */
class ByteUses {
  readonly hazards: Hazard[] = [];
  private readonly followed: Set<string> = new Set();

  constructor(
    private readonly tokens: Snippet,
    private readonly creation: Place,
  ) {}

  /** The expression from `first` up to `end`, with whatever is done to it. */
  expression(first: number, end: number, held: Held): void {
    const { tokens } = this;
    while (hasAt(tokens, end, ".")) {
      const member = tokens[end + 1]?.text ?? "";
      const isGetter = (member === "position" || member === "limit") && hasAt(tokens, end + 2, "(", ")");
      if (held === "array" ? member === "length" : ending.test(member) || isGetter) return;
      if (held === "array" || !(chaining.test(member) || member === "array")) {
        return this.note(`\`${member}\` may depend on the order of the bytes`, end + 1);
      }
      if (member === "array") held = "array";
      end = closerAfter(tokens, end + 2) + 1;
    }
    const endsStatement = hasAt(tokens, end, ";");
    if (endsStatement && [";", "{", "}", ")", "else"].includes(tokens[first - 1]?.text ?? "")) return;
    if (endsStatement && hasAt(tokens, first - 1, "=")) return this.variable(first - 2, held);
    if (!this.goesToOpenCl(first, end)) this.note("the bytes go to code that may expect them big-endian", first);
  }

  /** Every use of the variable that is named at that index. */
  variable(index: number, held: Held): void {
    const { tokens } = this;
    const name = tokens[index]?.kind === "word" ? tokens[index].text : undefined;
    if (name === undefined) return this.note("the bytes are stored where their uses are not followed", index);
    if (this.followed.has(name)) return;
    this.followed.add(name);
    const declared = tokens.findLastIndex(
      ({ text }, at) =>
        text === name && at <= index && this.isDeclared(at) && this.scopeEnd(openerBefore(tokens, at)) > index,
    );
    const scope = declared < 0 ? -1 : openerBefore(tokens, declared);
    if (!hasAt(tokens, scope, "{")) return this.note(`\`${name}\` comes from other code, which may read it`, index);
    const isField = this.opensClass(scope);
    if (isField && !this.modifiersOf(declared).includes("private")) {
      this.note(`other classes may read the field \`${name}\``, declared);
    }
    for (let at = isField ? scope : declared, end = closerAfter(tokens, scope); at < end; at++) {
      if (tokens[at]?.text === name) this.use(at, held);
    }
  }

  /** A parameter's scope is the block after its parentheses. */
  private scopeEnd(opener: number): number {
    const { tokens } = this;
    const brace = tokens.findIndex(({ text }, at) => at >= opener && text === "{");
    return closerAfter(tokens, brace);
  }

  private use(at: number, held: Held): void {
    const { tokens } = this;
    const start = tokens[at]?.place.start ?? 0;
    if (this.creation.start <= start && start < this.creation.end) return;
    if (hasAt(tokens, at + 1, "=") && !hasAt(tokens, at + 2, "=")) {
      // An array from elsewhere holds bytes in the order that they were written in.
      const isFresh = hasAt(tokens, at + 2, "new", "byte") || tokens[at + 2]?.place.start === this.creation.start;
      if (held === "array" && !isFresh) this.note("the array may hold big-endian bytes already", at);
    } else if (!this.isDeclared(at) && !hasAt(tokens, at + 2, "=", "null")) {
      this.expression(hasAt(tokens, at - 2, "this", ".") ? at - 2 : at, at + 1, held);
    }
  }

  private isDeclared(at: number): boolean {
    const before = this.tokens[at - 1];
    return before?.text === "]" || (before?.kind === "word" && !["return", "else", "yield"].includes(before.text));
  }

  /** The words of the declaration or heading before that index. */
  private modifiersOf(index: number): string[] {
    const start = this.tokens.findLastIndex(({ text }, at) => at < index && [";", "{", "}"].includes(text));
    return this.tokens.slice(start + 1, index).map(({ text }) => text);
  }

  private opensClass(brace: number): boolean {
    return this.modifiersOf(brace).some((word) => ["class", "enum", "interface", "record"].includes(word));
  }

  /** A whole argument of an OpenCL call, or of a `Pointer.to` that only OpenCL can read. */
  private goesToOpenCl(first: number, end: number): boolean {
    const { tokens } = this;
    const isArgument =
      ["(", ","].includes(tokens[first - 1]?.text ?? "") && [")", ","].includes(tokens[end]?.text ?? "");
    const callee = openerBefore(tokens, first) - 1;
    return isArgument && (hasAt(tokens, callee - 2, "Pointer", ".") || openClCall.test(tokens[callee]?.text ?? ""));
  }

  private note(reason: string, at: number): void {
    this.hazards.push({ reason, place: this.tokens[at]?.place });
  }
}

function hazardsOf(creation: Place): Hazard[] {
  const tokens = snippetOfFile(creation, javaLexicon);
  const own = snippetAt(creation, javaLexicon);
  const first = tokens.findIndex(({ place }) => place.start === creation.start);
  const end = first + own.length;
  const uses = new ByteUses(tokens, creation);
  uses.expression(first, end, "buffer");
  const { name, args } = makerOf(own);
  if (name === "wrap" && args.length === 1) uses.variable(end - 2, "array");
  else if (!name.startsWith("allocate") && !openClCall.test(name) && !hasAt(args, 0, "new", "byte", "[")) {
    uses.hazards.push({ reason: "it shares its bytes with memory whose uses are not followed", place: creation });
  }
  const reversed = tokens.filter(({ text }) => text === "reverseBytes");
  return [...uses.hazards, ...reversed.map(({ place }) => ({ reason: "bytes are reversed by hand here", place }))];
}

export function useDeviceByteOrder(creation: Place): CallEdit {
  const { name, edits } = className(creation, "java.nio", "ByteOrder");
  return {
    title: "Add .order(ByteOrder.nativeOrder())",
    edits: [insertAfter(creation, `.order(${name}.nativeOrder())`), ...edits],
    hazards: hazardsOf(creation),
  };
}
