// Block-level declarations. The unit reads their types; their values come from the parsed tree.
import type { Variable } from "../../../model/declarations";
import type { Expression, Statement } from "../../../model/syntax";
import { unknown } from "../../../base/unknown";
import { withoutAliases, type Type } from "../../../model/types";
import { semicolonAfter } from "../preprocess/token";
import type { VariableDeclaration } from "../unit";
import { asPointer } from "./arithmetic";
import { readInitializer } from "./expressions";
import { childAt, type Outline } from "./outline";
import { doubtfulVariables, type BodyReading } from "./body-reading";
import { declaredNames } from "./shapes";

/** Declares all that the tokens between the indices declare. */
export function declare(reading: BodyReading, start: number, end: number): VariableDeclaration[] {
  const tokens = reading.tokens.slice(start, end);
  const last = tokens.at(-1);
  if (last && last.text !== ";") tokens.push(semicolonAfter(last));
  return reading.unit.readDeclaration(tokens, reading.scope);
}

/** The parameters in the parentheses that open at `open`: a lambda's, or a handler's. */
export function declareParameters(reading: BodyReading, open: number): Variable[] {
  const { scanner } = reading;
  const close = scanner.after(open) - 1;
  const parameters: Variable[] = [];
  for (let start = open + 1; scanner.text(open) === "(" && start < close;) {
    const afterType = scanner.typeAt(start)?.end ?? start;
    const end = scanner.until(afterType, ",");
    if (scanner.text(start) !== "void" || end > start + 1) {
      const [name] = declaredNames(scanner, afterType, end);
      const [declared] = name === undefined ? [] : declare(reading, start, end);
      parameters.push(declared ?? untyped(reading, name, start, afterType));
    }
    start = end + 1;
  }
  return parameters;
}

/** A name whose declaration could not be read still hides any outer one. */
function untyped(
  reading: BodyReading,
  index: number | undefined,
  typeStart: number,
  typeEnd: number,
): VariableDeclaration {
  const name = index === undefined ? "" : reading.scanner.text(index);
  const typePlace = reading.placeOfTokens(typeStart, typeEnd);
  const place = index === undefined ? typePlace : reading.placeOfTokens(index, index + 1);
  const type = unknown(`the declaration of \`${name}\` could not be read`, place);
  const { scope } = reading;
  const traits = { spelling: "", isConst: false, isStatic: false };
  const variable: VariableDeclaration = { kind: "variable", name, type, place, typePlace, scope, ...traits };
  if (name !== "") scope.names?.set(name, variable);
  return variable;
}

/** `auto`, `auto *` or `auto &`, given the type of its value. Undefined for any other type. */
function deduced(declared: Type, value: Type | undefined): Type | undefined {
  const bare = withoutAliases(declared);
  const inner = bare.kind === "pointer" ? withoutAliases(bare.to) : bare;
  if (!value || inner.kind !== "opaque" || inner.name !== "auto") return undefined;
  return bare.kind === "pointer" && bare.isReference ? { ...bare, to: value } : (asPointer(value) ?? value);
}

/** The variables of a declaration, a condition, or the head of a range loop over elements of type `element`. */
export function readDeclaration(reading: BodyReading, node: Outline, element?: Type): Statement[] {
  const declarators = node.children.filter((child) => child.field === "declarator");
  const specifiers = reading.piece(node.first);
  const variables = declare(reading, specifiers.start, reading.piece(node.last).end);
  const byName = new Map(variables.map((variable) => [variable.name, variable]));
  const at = reading.at({ ...node, children: [] });

  return declarators.flatMap((declarator) => {
    const piece = reading.piece(declarator.first);
    const value = childAt(declarator, "value");
    const names = declaredNames(reading.scanner, piece.start, piece.end);
    return names.flatMap((index): Statement[] => {
      const name = reading.scanner.text(index);
      if (!byName.has(name) && !value && reading.scope.names?.get(name)?.kind === "function") return [];
      let variable = byName.get(name) ?? untyped(reading, index, specifiers.start, specifiers.end);
      let initializer: Expression | undefined;
      if (value && (names.length > 1 || declarator.isBroken)) initializer = reading.other(declarator);
      else if (value)
        initializer = readInitializer(reading, value, reading.valueType(variable.type), variable.spelling);
      const type = names.length === 1 ? deduced(variable.type, initializer?.type ?? element) : undefined;
      if (type) reading.scope.names?.set(name, (variable = { ...variable, type }));
      if (reading.hasDoubt(specifiers.start, specifiers.end)) doubtfulVariables.add(variable);
      return [{ kind: "declare", ...at, variable, initializer }];
    });
  });
}
