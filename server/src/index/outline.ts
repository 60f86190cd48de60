// Tells, from the words and punctuators of a C or C++ file as they pass, which names it may define. It is a cheap guess
// that errs towards more names, and decides only which files are worth reading.

const typeKeywords: ReadonlySet<string> = new Set(["struct", "class", "union"]);

export class Outline {
  /** The words outside all function bodies, initialisers and parentheses. */
  readonly outerNames: Set<string> = new Set();
  /** Those in the head of a class, its bases among them, and those right after its closing brace. */
  readonly typeNames: Set<string> = new Set();
  private bodyDepth: number = 0;
  /** The declaration so far has had parentheses or `=`, so its brace opens no scope. */
  private leadsToBody: boolean = false;
  private typeHead: string[] | undefined = undefined;
  private followsScope: boolean = false;

  word(word: string, isInParentheses: boolean): void {
    if (this.bodyDepth > 0) return;
    if (typeKeywords.has(word)) this.typeHead ??= [];
    // A macro with arguments may stand before a namespace, without a semicolon.
    if (word === "namespace" || word === "extern") this.leadsToBody = false;
    if (isInParentheses) return;
    this.outerNames.add(word);
    this.typeHead?.push(word);
    if (this.followsScope) this.typeNames.add(word);
  }

  punctuator(character: string | undefined, followsParenthesis: boolean, isInFirstColumn: boolean): void {
    if (character === "}") {
      this.followsScope = this.bodyDepth === 0;
      // Two branches of a conditional may each open a brace that is closed once.
      this.bodyDepth = isInFirstColumn ? 0 : Math.max(0, this.bodyDepth - 1);
    } else if (this.bodyDepth > 0) this.bodyDepth += Number(character === "{");
    else if (character === "(" || character === "=") this.leadsToBody = true;
    else if (character === "{" || character === ";") {
      const head = character === "{" && !followsParenthesis ? this.typeHead : undefined;
      for (const name of head ?? []) this.typeNames.add(name);
      this.bodyDepth = Number(character === "{" && this.leadsToBody && !head);
      [this.leadsToBody, this.typeHead, this.followsScope] = [false, undefined, false];
    }
  }
}
