// Decides a condition on the current path, or says what each of its outcomes would imply.
import { truthOf } from "./arithmetic";
import { commonLiterals, conjunction, implies, isTrue, negate, refutes, type Guard, type Literal } from "./guards";
import { optionsOf, type Option, type Value } from "./values";

export type Decision =
  | { readonly kind: "decided"; readonly truth: boolean; readonly assumesSuccess: boolean }
  | { readonly kind: "open"; readonly whenTrue: Guard; readonly whenFalse: Guard };

function truthUnder(path: Guard, { guard, value }: Option): boolean | Literal {
  const truth = truthOf(value);
  if (typeof truth === "boolean" || value.kind === "real" || value.kind === "unset") return truth;
  if (implies(path, truth) || implies(guard, truth)) return true;
  return refutes(path, truth) || refutes(guard, truth) ? false : truth;
}

/** With `trustsShared`, what other functions stored may decide it, as is right for the bound of a loop over a table. */
export function decide(value: Value, path: Guard, trustsShared: boolean = false): Decision {
  const options = optionsOf(value);
  const truths = options.map((option) => truthUnder(path, option));
  const [first] = truths;
  const isTrusted = trustsShared || value.kind !== "choice" || !value.isShared;
  if (typeof first === "boolean" && isTrusted && truths.every((truth) => truth === first)) {
    const assumesSuccess = options.some(({ value: one }) => one.kind === "number" && one.assumesSuccess);
    return { kind: "decided", truth: first, assumesSuccess };
  }
  if (value.kind !== "choice") {
    const isVague = value.kind === "real" || value.kind === "unset" || typeof first !== "object";
    return { kind: "open", whenTrue: isVague ? [] : [first], whenFalse: isVague ? [] : [negate(first)] };
  }
  const itself = value.test ?? isTrue(value.key);
  if (implies(path, itself) || refutes(path, itself)) {
    return { kind: "decided", truth: implies(path, itself), assumesSuccess: false };
  }
  const implied = (outcome: boolean): Guard => {
    const guards = options.flatMap(({ guard, value: option }, index): Guard[] => {
      const truth = truths[index];
      if (typeof truth !== "object") return truth === outcome ? [guard] : [];
      return [option.kind === "real" ? guard : conjunction(guard, [outcome ? truth : negate(truth)])];
    });
    return [...(value.isShared ? [] : commonLiterals(guards)), outcome ? itself : negate(itself)];
  };
  return { kind: "open", whenTrue: implied(true), whenFalse: implied(false) };
}
