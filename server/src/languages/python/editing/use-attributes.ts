// What an attribute or a subscript does with a value.
import { childAt, type Syntax, textOf } from "./concrete-tree";
import { elementOf, isAssigned, isType, placeOf, plain, type UseFlow, type Value } from "./use-flow";

/** Attributes and methods of an array or an instance, by what they give. */
const attributes: readonly (readonly [RegExp, Value["kind"] | "nothing"])[] = [
  [
    /^(?:shape|size|ndim|fill|sort|argsort|tolist|item|astype|resize|set|finish|queue|context|events|flags)$/,
    "nothing",
  ],
  [/^(?:copy|reshape|ravel|flatten|squeeze|take|repeat|get|with_queue|map_to_host|T|flat|contents)$/, "data"],
  [/^(?:nbytes|itemsize)$/, "size"],
  [/^(?:tobytes|tostring|data|base_data|base)$/, "bytes"],
  [/^dtype$/, "type"],
];
/** Through these, a view of one field shows the bytes around it. */
const exposesLayout = /^(?:strides|ctypes|base|data|__array_interface__)$/;

function selectField(flow: UseFlow, node: Syntax, name: string): void {
  if (flow.holdingFields.has(name)) return selectElement(flow, node);
  let view = node;
  while (view.parent?.type === "subscript" && view.field === "value") view = view.parent;
  const attribute = view.parent?.type === "attribute" ? textOf(childAt(view.parent, "attribute")) : "";
  if (exposesLayout.test(attribute))
    flow.lose(plain("data"), `shows its layout through \`${attribute}\``, view.parent ?? view);
}

/** ctypes fills an element from a tuple by position. */
function selectElement(flow: UseFlow, node: Syntax): void {
  if (!isAssigned(node)) return flow.pass(node, plain("data"));
  const given = childAt(node.parent, "right");
  flow.check(() => {
    if (!given || flow.has(given, "data")) return;
    flow.positionalHazards.push({
      reason: `${flow.name} may be filled by position from a sequence`,
      place: placeOf(given),
    });
  });
}

export function selectAttribute(flow: UseFlow, node: Syntax, value: Value): void {
  const name = textOf(childAt(node, "attribute"));
  const call = node.field === "function" ? node.parent : undefined;
  if (value.kind === "opencl") return flow.pass(node, value);
  if (value.wraps.length > 0 && !isType(value)) {
    if (/^(?:pop|get|setdefault)$/.test(name)) return flow.pass(call, elementOf(value));
    if (/^(?:values|copy)$/.test(name)) return flow.pass(call, value);
    if (name === "items") return flow.pass(call, { ...value, wraps: ["any", 1, ...value.wraps.slice(1)] });
    if (/^(?:append|extend|insert|clear|keys|sort|reverse|remove)$/.test(name)) return;
  } else if (isType(value)) {
    if (name === "itemsize") return flow.pass(node, plain("size"));
    if (/^(?:names|shape|__name__)$/.test(name) || isAssigned(node) || isOwnMethod(flow, node, name)) return;
    if (name === "_fields_")
      return void flow.positionalHazards.push({
        reason: `the list of the fields of ${flow.name} is read`,
        place: placeOf(node),
      });
  } else if (value.kind === "bytes" || value.kind === "buffer") {
    if (name === "release") return;
    if (name === (value.kind === "bytes" ? "nbytes" : "size")) return flow.pass(node, plain("size"));
  } else if (value.kind === "data") {
    const isField = flow.holdingFields.has(name) || flow.record.fields.some((field) => field.name === name);
    if (isField && !call) return selectField(flow, node, name);
    const [, gives] = attributes.find(([names]) => names.test(name)) ?? [];
    if (name === "view") return flow.pass(call, plain(/\.recarray\)$/.test(textOf(call)) ? "data" : "bytes"));
    if (gives) return gives === "nothing" ? undefined : flow.pass(call ?? node, plain(gives));
    // Any other attribute of a ctypes instance is a field of a holder, or the project's own.
    if (isOwnMethod(flow, node, name) || (flow.record.language === "ctypes" && !call && !name.startsWith("_"))) return;
  }
  flow.lose(value, `is used through \`${name}\``, node);
}

function isOwnMethod(flow: UseFlow, node: Syntax, name: string): boolean {
  const definitions = flow.filesWith(name, node.source).flatMap((file) => file.named(name));
  return (
    flow.record.language === "ctypes" &&
    definitions.some(({ field, parent }) => field === "name" && parent?.type === "function_definition")
  );
}

export function subscript(flow: UseFlow, node: Syntax, value: Value): void {
  const index = childAt(node, "subscript");
  const [wrap] = value.wraps;
  if (wrap !== undefined) {
    const isOther = typeof wrap === "number" && index?.type === "integer" && Number(textOf(index)) !== wrap;
    if (!isOther && !isAssigned(node))
      flow.pass(
        node,
        index?.type === "slice" ? { ...value, wraps: ["any", ...value.wraps.slice(1)] } : elementOf(value),
      );
  } else if (value.kind === "data") {
    if (index?.type === "string") selectField(flow, node, textOf(index).slice(1, -1));
    else selectElement(flow, node);
  } else if (!isType(value) || index?.type !== "string") {
    flow.lose(value, "is indexed", node);
  }
}
