// What a word means in the code of one unit, wherever a declaration or a typed tree tells.
import { remember } from "../../base/collections";
import type { Place } from "../../base/source";
import { initializerOf, readFunction } from "../../languages/c/body";
import type { FunctionDeclaration, Traced, Unit } from "../../languages/c/unit";
import type { Variable } from "../../model/declarations";
import { bareKindOf, type Field } from "../../model/types";
import { type SyntaxNode, walk } from "../../model/walk";
import { wordPattern } from "../editing/code";

/** Without `declared`, it is a lane of a vector, a library's member or an enumerator. */
export type Note = (place: Place, declared?: Field | Variable) => void;

export class Meanings {
  /** The bodies that have the word and are not methods, so that a bare word in them is no member. */
  readonly freeBodies: Place[] = [];
  private readonly pattern: RegExp;
  private readonly readings: Map<FunctionDeclaration, Traced<unknown>[]> = new Map();

  constructor(
    private readonly word: string,
    private readonly note: Note,
  ) {
    this.pattern = new RegExp(wordPattern([word]));
  }

  read(unit: Unit): void {
    for (const { records, variables, functions, prototypes } of unit.parts) {
      this.declare([...records.flatMap(({ fields }) => fields), ...variables]);
      for (const declaration of [...functions, ...prototypes]) this.readFunction(unit, declaration);
      for (const variable of variables) {
        const mayHave = variable.initializer && variable.place.source.text.includes(this.word);
        const value = mayHave && initializerOf(unit, variable);
        if (value) this.readTree(value);
      }
    }
  }

  private declare(all: readonly (Field | Variable)[]): void {
    for (const declared of all) if (declared.name === this.word) this.note(declared.place, declared);
  }

  /** A header's function is read again only for a unit in which it may mean something else. */
  private readFunction(unit: Unit, declaration: FunctionDeclaration): void {
    const { head, body } = declaration;
    if (![head, body].some((text) => text && unit.mayMatch(text, this.pattern, true))) return;
    const earlier = remember(this.readings, declaration, () => []);
    if (earlier.some((traced) => unit.answersAlike(traced))) return;
    const traced = unit.traced(() => {
      const syntax = readFunction(unit, declaration);
      this.declare(syntax.parameters);
      this.readTree(syntax.body);
      if (body && syntax.owner === undefined && declaration.qualifier === undefined) this.freeBodies.push(body.place);
    });
    earlier.push(traced);
  }

  private readTree(root: SyntaxNode): void {
    const { word, note } = this;
    walk(root, (node) => {
      if (node.kind === "declare") this.declare([node.variable]);
      else if (node.kind === "lambda") this.declare(node.parameters);
      else if (node.kind === "name" && node.name === word) {
        const declared = node.field ?? node.variable;
        if (declared ?? node.constant !== undefined) note(node.place, declared);
      } else if (node.kind === "member" && node.name === word) {
        const kind = bareKindOf(node.object.type);
        if (node.field ?? (!node.isArrow && (kind === "vector" || kind === "library")))
          note(node.namePlace, node.field);
      } else if (node.kind === "list" || node.kind === "construct") {
        for (const { name, namePlace, slot } of node.kind === "list" ? node.items : node.args) {
          if (name === word && namePlace && typeof slot === "object" && slot.field?.name === word)
            note(namePlace, slot.field);
        }
      }
    });
  }
}
