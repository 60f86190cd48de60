// What each kind of Python syntax does with a value. Anything that is not listed here loses it.
import { editLimits } from "../../../base/limits/edits";
import { limitReason } from "../../../base/budget";
import type { RecordType } from "../../../model/types";
import type { EditingWorkspace } from "../../struct-editing";
import { childAt, concreteFile, enclosing, type Syntax, syntaxAt, textOf } from "./concrete-tree";
import { selectAttribute, subscript } from "./use-attributes";
import { callWith, passArgument, passResult } from "./use-calls";
import { elementOf, isType, placeOf, plain, UseFlow, type Value } from "./use-flow";

/** These only test a value, print it or name it. */
const inert =
  /^(?:expression_statement|(?:if|while|assert|delete|global|nonlocal)_statement|(?:el)?if_clause|not_operator|interpolation|type|generic_type|dotted_name)$/;
const transparent = /^(?:parenthesized_expression|conditional_expression|boolean_operator|await)$/;
const collections = /^(?:list|set|dictionary|pair|(?:list|set|dictionary)_comprehension|generator_expression)$/;

export function surveyUses(record: RecordType, workspace: EditingWorkspace): UseFlow {
  const flow = new UseFlow(record, workspace, step);
  const definition = record.language === "ctypes" ? enclosing(syntaxAt(record.place), /^class_definition$/) : undefined;
  if (definition) enterClass(flow, definition, plain("own"));
  else flow.pass(syntaxAt(record.bodyPlace), plain("own"));
  flow.run();
  return flow;
}

export function wrapped(flow: UseFlow, node: Syntax, value: Value, wrap: number | "any"): void {
  const limit = editLimits.collectionNesting;
  if (value.wraps.length < limit.most) flow.pass(node, { ...value, wraps: [wrap, ...value.wraps] });
  else flow.lose(value, `could not be followed: ${limitReason(limit)}`, node);
}

/** The class is the structure, derives from it or holds it. The first parameter of each method is an instance. */
function enterClass(flow: UseFlow, definition: Syntax, value: Value): void {
  const name = childAt(definition, "name");
  if (name) flow.keep(name, value);
  if (childAt(definition, "superclasses")?.children.some((base) => textOf(base).endsWith("Union"))) {
    flow.lose(value, "is in a union, which lays other fields over it", definition.children[0] ?? definition);
  }
  for (const statement of childAt(definition, "body")?.children ?? []) {
    const method = childAt(statement, "definition") ?? statement;
    const [self] = childAt(method, "parameters")?.children ?? [];
    const decorators = statement.children.filter(({ type }) => type === "decorator").map(textOf);
    if (self && !decorators.includes("@staticmethod"))
      flow.keep(self, decorators.includes("@classmethod") ? value : plain("data"));
    if (textOf(childAt(method, "name")) !== "__init__") continue;
    flow.hasInitializer ||= value.kind === "own";
    for (const inner of concreteFile(method.source).named("__init__")) {
      const call =
        inner.parent?.field === "function" && enclosing(inner, /^function_definition$/) === method
          ? inner.parent.parent
          : undefined;
      const isPositional = (each: Syntax): boolean =>
        !/^(?:keyword_argument|dictionary_splat)$/.test(each.type) && textOf(each) !== textOf(self);
      if (!call || !childAt(call, "arguments")?.children.some(isPositional)) continue;
      flow.positionalHazards.push({
        reason: `the \`__init__\` of ${flow.name} fills its fields by position`,
        place: placeOf(call),
      });
    }
  }
}

function step(flow: UseFlow, node: Syntax, value: Value): void {
  const { parent, field } = node;
  if (!parent) return;
  const alias = childAt(enclosing(node, /^aliased_import$/), "alias");
  if (alias) return flow.keep(alias, value);
  if (inert.test(parent.type) || enclosing(node, /^type$/)) {
    if (parent.type === "interpolation" && value.kind !== "data") flow.lose(value, "is printed", node);
    return;
  }
  if (transparent.test(parent.type)) return flow.pass(parent, value);
  if (parent.type === "tuple" || parent.type === "expression_list") {
    if (isType(value)) noteFieldName(flow, parent);
    return wrapped(flow, parent, value, parent.children.indexOf(node));
  }
  if (collections.test(parent.type))
    return parent.type === "pair" ? flow.pass(parent, value) : wrapped(flow, parent, value, "any");
  switch (parent.type) {
    case "assignment":
    case "named_expression":
    case "default_parameter":
    case "typed_default_parameter":
      assign(flow, childAt(parent, "left") ?? childAt(parent, "name"), value);
      return flow.pass(parent.type.endsWith("parameter") ? undefined : parent, value);
    case "augmented_assignment":
      return field === "left" ? undefined : assign(flow, childAt(parent, "left"), value);
    case "for_statement":
    case "for_in_clause":
      return value.kind === "bytes" && value.wraps.length === 0
        ? flow.lose(value, "is looped over", node)
        : assign(flow, childAt(parent, "left"), elementOf(value));
    case "as_pattern":
      return assign(flow, childAt(parent, "alias")?.children[0], value);
    case "return_statement":
      return passResult(flow, parent, value);
    case "attribute":
      return selectAttribute(flow, parent, value);
    case "subscript":
      return field === "value" ? subscript(flow, parent, value) : flow.lose(value, "is an index", node);
    case "call":
      return field === "function"
        ? callWith(flow, parent, value)
        : flow.later(() => passArgument(flow, parent, node, value));
    case "argument_list":
    case "keyword_argument": {
      const call = enclosing(node, /^(?:call|class_definition)$/);
      if (call?.type === "class_definition") return enterClass(flow, call, plain("type"));
      return (
        call && flow.later(() => passArgument(flow, call, parent.type === "keyword_argument" ? parent : node, value))
      );
    }
    case "list_splat":
      return spread(flow, parent, value);
    case "binary_operator":
    case "comparison_operator":
      return operate(flow, parent, node, value);
    default:
      return flow.lose(value, "is used in a way that the fix does not know", node);
  }
}

function noteFieldName(flow: UseFlow, { children: [name] }: Syntax): void {
  if (name?.type === "string") flow.holdingFields.add(textOf(name).slice(1, -1));
}

export function assign(flow: UseFlow, target: Syntax | undefined, value: Value): void {
  if (!target) return;
  const name = textOf(childAt(target, "attribute") ?? target);
  if (name === "_fields_" && isType(value)) {
    const owner = target.type === "attribute" ? childAt(target, "object") : undefined;
    const definition = enclosing(target, /^class_definition$/);
    if (owner) flow.keep(owner, plain("type"));
    else if (definition) enterClass(flow, definition, plain("type"));
  } else if (target.type === "identifier" || target.type === "attribute") {
    flow.keep(target, value);
  } else if (target.type === "subscript") {
    const holder = childAt(target, "value");
    flow.later(() => {
      if (value.kind === "data" && flow.has(holder, "data")) return;
      if (value.kind === "bytes") flow.lose(value, "is stored", target);
      else if (holder)
        assign(flow, holder, {
          ...value,
          wraps: ["any" as const, ...value.wraps].slice(0, editLimits.collectionNesting.most),
        });
    });
  } else if (value.wraps.length > 0) {
    const [wrap] = value.wraps;
    const hasRest = target.children.some(({ type }) => type === "list_splat_pattern");
    for (const [index, part] of target.children.entries()) {
      if (part.type === "list_splat_pattern")
        assign(flow, part.children[0], { ...value, wraps: ["any", ...value.wraps.slice(1)] });
      else if (wrap === "any" || wrap === index || hasRest) assign(flow, part, elementOf(value));
    }
  } else if (value.kind === "data") {
    // These are an array's elements or an element's fields, whose order stays. Fields are named or numbers.
    const isOfFields = target.children.length === flow.record.fields.length;
    for (const part of isOfFields ? [] : target.children) assign(flow, part, value);
  } else if (value.kind !== "opencl") {
    flow.lose(value, "is taken apart", target);
  }
}

function spread(flow: UseFlow, splat: Syntax, value: Value): void {
  const call = splat.parent?.type === "argument_list" ? splat.parent.parent : undefined;
  if (call) flow.later(() => passArgument(flow, call, splat, elementOf(value)));
  else if (splat.parent) wrapped(flow, splat.parent, elementOf(value), "any");
}

function operate(flow: UseFlow, operation: Syntax, node: Syntax, value: Value): void {
  const [left, right] = operation.children;
  const other = left === node ? right : left;
  const operator = node.source.text.slice(left?.end, right?.start).trim();
  const isComparison = operation.type === "comparison_operator";
  if (value.kind === "size") {
    if (/^[-+*]$/.test(operator)) flow.pass(operation, value);
    flow.check(() => {
      if (operator === "*" || textOf(other) === "0" || flow.has(other, "size")) return;
      flow.lose(
        value,
        operator === "%" && left?.type === "string"
          ? "is printed"
          : "is combined with a number that does not follow it",
        operation,
      );
    });
  } else if (value.wraps.length > 0 && /^[+*]$/.test(operator)) {
    flow.pass(operation, { ...value, wraps: ["any", ...value.wraps.slice(1)] });
  } else if (isType(value) && operator === "*") {
    flow.pass(operation, plain("type"));
  } else if (value.kind === "bytes" || !(isComparison || (operator === "%" && value.kind === "data"))) {
    flow.lose(value, `is an operand of \`${operator}\``, operation);
  }
}
