// What numpy, ctypes, PyOpenCL, Python's own functions and the project's do with a value.
import { childAt, concreteFile, enclosing, isTarget, type Syntax, textOf } from "./concrete-tree";
import { passToOpenCl } from "./use-buffers";
import { elementOf, placeOf, plain, type UseFlow, type Value } from "./use-flow";
import { assign, wrapped } from "./use-steps";

const makesArray =
  /^(?:numpy\.(?:(?:zeros|ones|empty|full)(?:_like)?|array|asarray|ascontiguousarray|require|recarray|fromiter|rec\.from(?:records|arrays))|pyopencl\.(?:array\.\w+|[cf]?svm_empty\w*))$/;
const keepsArray =
  /^(?:numpy\.(?:copy|sort|take|repeat|tile|reshape|ravel|roll|flip|delete|resize|atleast_1d)|copy\.(?:deep)?copy)$/;
const onlyReads =
  /^(?:len|print|str|isinstance|id|numpy\.(?:argsort|array_equal|shape|size|copyto|random\.shuffle|testing\.assert_\w+))$/;
const keepsElements = /^(?:list|tuple|sorted|reversed|iter)$/;
const registers = /^pyopencl\.tools\.(?:get_or_register_dtype|dtype_to_ctype)$/;

export function argumentsOf(call: Syntax): Syntax[] {
  const list = childAt(call, "arguments");
  return list?.type === "argument_list" ? list.children : list ? [list] : [];
}

export function valueIn(argument: Syntax): Syntax {
  return childAt(argument.type === "keyword_argument" ? argument : undefined, "value") ?? argument;
}

export function keywordOf(argument: Syntax): string {
  return textOf(argument.type === "keyword_argument" ? childAt(argument, "name") : undefined);
}

export function calleeName(call: Syntax): string {
  const file = concreteFile(call.source);
  const name = file.qualifiedName(childAt(call, "function"));
  const isOfCtypes = file.starred.includes("ctypes") && /^(?:sizeof|byref|pointer|POINTER|addressof)$/.test(name);
  return isOfCtypes ? `ctypes.${name}` : name;
}

/** The value is what is called. */
export function callWith(flow: UseFlow, call: Syntax, value: Value): void {
  if (value.kind === "opencl") return flow.pass(call, value);
  if (value.kind !== "own" && value.kind !== "type") return flow.lose(value, "is called", call);
  flow.pass(call, plain("data"));
  const positional = argumentsOf(call).filter(({ type }) => type !== "keyword_argument" && type !== "dictionary_splat");
  const isDirect =
    value.kind === "own" && flow.isEditable(call.source) && positional.every(({ type }) => type !== "list_splat");
  if (flow.hasInitializer) return;
  if (isDirect) return void flow.constructions.add(call);
  flow.check(() => {
    const mayFill = (node: Syntax): boolean =>
      !flow.has(node.type === "list_splat" ? node.children[0] : node, "data") &&
      (value.kind === "own" || !/^(?:integer|float|string)$/.test(node.type) || flow.holdingFields.size === 0);
    const [filling] = (value.kind === "own" ? positional : argumentsOf(call).map(valueIn)).filter(mayFill);
    if (filling)
      flow.positionalHazards.push({
        reason: `${flow.name} may be filled by position, where the fix cannot name its fields`,
        place: placeOf(filling),
      });
  });
}

export function passResult(flow: UseFlow, statement: Syntax, value: Value): void {
  const definition = enclosing(statement, /^function_definition$/);
  const name = childAt(definition, "name");
  if (!name || textOf(name).startsWith("__"))
    return value.kind === "data" ? undefined : flow.lose(value, "is returned", statement);
  const isProperty = definition?.parent?.children.some(
    (each) => each.type === "decorator" && textOf(each).endsWith("property"),
  );
  for (const use of flow.occurrences(name).filter((each) => !isTarget(each) && !enclosing(each, /^import_/))) {
    if (isProperty) flow.pass(use, value);
    else if (use.field === "function") flow.pass(use.parent, value);
    else flow.lose(value, `is returned by \`${textOf(name)}\`, which is not called directly`, use);
  }
}

/** `argument` is the whole of it, with any keyword or star. */
export function passArgument(flow: UseFlow, call: Syntax, argument: Syntax, value: Value): void {
  const callee = childAt(call, "function");
  const name = calleeName(call);
  const method = textOf(childAt(callee, "attribute"));
  if (flow.has(callee, "own", "type") && value.kind === "data") return;
  if (passToLibrary(flow, call, name, argument, value)) return;
  if (flow.has(callee, "opencl") || name.startsWith("pyopencl.") || /^set_(?:args?|scalar_arg_dtypes)$/.test(method)) {
    return passToOpenCl(flow, call, name, value);
  }
  if (method === "astype" && (value.kind === "own" || value.kind === "type")) return flow.pass(call, plain("data"));
  if (
    value.kind === "data" &&
    (method === "format" || (flow.has(childAt(callee, "object"), "data") && /^(?:set|get|fill)$/.test(method)))
  )
    return;
  if (/^(?:append|extend|insert|add)$/.test(method) && !name.startsWith("numpy.") && value.kind !== "bytes") {
    const added = method === "extend" ? elementOf(value) : value;
    if (added.wraps.length < 2)
      return assign(flow, childAt(callee, "object"), { ...added, wraps: ["any", ...added.wraps] });
  }
  if (!passToOwnFunction(flow, call, argument, value))
    flow.lose(value, `is passed to \`${textOf(callee)}\`, which may depend on its layout`, call);
}

function passToLibrary(flow: UseFlow, call: Syntax, name: string, argument: Syntax, value: Value): boolean {
  const give = (result: Value): true => {
    flow.pass(call, result);
    return true;
  };
  const position = argumentsOf(call).indexOf(argument);
  if (value.kind === "own" || value.kind === "type") {
    const isNested = value.wraps.length > 0;
    if (name === "numpy.dtype" || registers.test(name)) return give(isNested ? plain("type") : value);
    if (name === "pyopencl.tools.match_dtype_to_c_struct") return give({ kind: "type", wraps: [0] });
    if (name === "pyopencl.enqueue_map_buffer") return give({ kind: "data", wraps: [0] });
    if (name === "ctypes.POINTER") return give(plain("type"));
    if (name === "ctypes.sizeof") return give(plain("size"));
    const hasBuffer = argumentsOf(call).some((each) => /^buf/.test(keywordOf(each))) || argumentsOf(call).length > 2;
    if (name === "numpy.ndarray" || name === "numpy.recarray") return !hasBuffer && give(plain("data"));
    return makesArray.test(name) ? give(plain("data")) : name === "isinstance";
  }
  if (value.kind === "buffer") return /^(?:print|str|isinstance|id)$/.test(name);
  if (value.kind === "size") return /^(?:int|min|max|numpy\.u?int\d+)$/.test(name) && give(value);
  if (value.kind === "bytes")
    return name === "len"
      ? give(plain("size"))
      : /^(?:bytes|bytearray|memoryview|numpy\.frombuffer)$/.test(name) && give(value);
  if (value.kind !== "data") return false;
  if (makesArray.test(name) || keepsArray.test(name)) return give(plain("data"));
  if (name === "ctypes.sizeof") return give(plain("size"));
  if (name === "ctypes.pointer") return give(value);
  if (
    /^(?:bytes|bytearray|memoryview|ctypes\.(?:byref|addressof))$/.test(name) ||
    (name === "numpy.frombuffer" && position === 0)
  )
    return give(plain("bytes"));
  if (keepsElements.test(name)) return give(value);
  if (/^(?:next|min|max)$/.test(name)) return give(elementOf(value));
  if (name === "enumerate" || name === "zip") {
    const element = elementOf(value);
    wrapped(flow, call, { ...element, wraps: [name === "zip" ? position : 1, ...element.wraps] }, "any");
    return true;
  }
  return onlyReads.test(name);
}

function passToOwnFunction(flow: UseFlow, call: Syntax, argument: Syntax, value: Value): boolean {
  const callee = childAt(call, "function");
  const name = textOf(childAt(callee, "attribute") ?? callee);
  if (/^(?:numpy|ctypes)\./.test(calleeName(call)) || argument.type === "list_splat") return false;
  const definitions = flow
    .filesWith(name, call.source)
    .flatMap((file) => file.named(name))
    .flatMap(({ field, parent }) => (field === "name" && parent?.type.endsWith("_definition") ? parent : []));
  const functions = definitions.flatMap((definition) =>
    definition.type === "function_definition"
      ? definition
      : (childAt(definition, "body")?.children ?? []).filter((each) => textOf(childAt(each, "name")) === "__init__"),
  );
  const targets = functions.map((definition) => {
    const parameters = (childAt(definition, "parameters")?.children ?? []).map(
      (each) => childAt(each, "name") ?? (each.type === "typed_parameter" ? each.children[0] : each),
    );
    const isBound = /^(?:self|cls)$/.test(textOf(parameters[0]));
    const index = argumentsOf(call).indexOf(argument) + Number(isBound);
    const keyword = keywordOf(argument);
    const rest = parameters.findIndex((each) => each?.type === "list_splat_pattern");
    if (keyword !== "") return parameters.find((each) => textOf(each) === keyword);
    return parameters[rest >= 0 ? Math.min(index, rest) : index];
  });
  for (const target of targets) {
    if (target?.type === "list_splat_pattern") assign(flow, target.children[0], { ...value, wraps: ["any"] });
    else assign(flow, target, value);
  }
  return (
    targets.length > 0 &&
    targets.every(
      (target) => target?.type === "identifier" || (target?.type === "list_splat_pattern" && value.wraps.length === 0),
    )
  );
}
