// In `template <std::integral T>` the first name is a concept, and `T` is a type, though it reads like `size_t N`.
import type { Token } from "./preprocess/token";
import { Cursor } from "./cursor";
import { lookUp, nameText, readName } from "./names";
import type { Reading } from "./reading";
import { isTemplate } from "./templates";
import type { Scope } from "./unit";

const standardConcept =
  /^std::(?:ranges::\w+|\w*integral|floating_point|\w+able|\w*regular|\w+_(?:as|to|from|iterator))$/;

export function namesConcept(reading: Reading, tokens: readonly Token[], scope: Scope): boolean {
  const name = readName(new Cursor(tokens), false);
  const entity = name && lookUp(reading, name, scope);
  if (entity) return isTemplate(entity) && entity.form === "variable";
  return name !== undefined && standardConcept.test(nameText(name));
}
