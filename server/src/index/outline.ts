// Tells, from the words and punctuators of a C or C++ file as they pass, which names it may define. It is a cheap guess
// that errs towards more names, and decides only which files are worth reading.
import { roles, WordCollector } from "./words";

/** The words outside all function bodies, initialisers and parentheses. */
const outerNames: WordCollector = new WordCollector();
/** Those in the head of a class, its bases among them, and those right after its closing brace. */
const typeNames: WordCollector = new WordCollector();

export class Outline {
  private bodyDepth: number = 0;
  /** The declaration so far has had parentheses or `=`, so its brace opens no scope. */
  private leadsToBody: boolean = false;
  private typeHead: number[] | undefined = undefined;
  private followsScope: boolean = false;

  word(id: number, role: number, isInParentheses: boolean): void {
    if (this.bodyDepth > 0) return;
    if (role & roles.opensType) this.typeHead ??= [];
    // A macro with arguments may stand before a namespace, without a semicolon.
    if (role & roles.opensScope) this.leadsToBody = false;
    if (isInParentheses) return;
    outerNames.add(id);
    this.typeHead?.push(id);
    if (this.followsScope) typeNames.add(id);
  }

  /** One of `{ } ( = ;`, as no other matters. */
  punctuator(text: string, at: number, previousEnd: number): void {
    const character = text[at];
    if (character === "}") {
      this.followsScope = this.bodyDepth === 0;
      // Two branches of a conditional may each open a brace that is closed once.
      this.bodyDepth = at > 0 && text[at - 1] === "\n" ? 0 : Math.max(0, this.bodyDepth - 1);
    } else if (this.bodyDepth > 0) this.bodyDepth += character === "{" ? 1 : 0;
    else if (character === "(" || character === "=") this.leadsToBody = true;
    else {
      const head = character === "{" && this.typeHead && text[previousEnd - 1] !== ")" ? this.typeHead : undefined;
      if (head) for (const id of head) typeNames.add(id);
      this.bodyDepth = character === "{" && this.leadsToBody && !head ? 1 : 0;
      this.leadsToBody = this.followsScope = false;
      this.typeHead = undefined;
    }
  }

  finish(): Record<"outerNames" | "typeNames", string[]> {
    return { outerNames: outerNames.take(), typeNames: typeNames.take() };
  }
}
