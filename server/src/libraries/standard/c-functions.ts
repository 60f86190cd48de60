// The functions of the C library: memory, strings, variable arguments, and those that end the program.
import { lengthOf, soleSizeIn } from "../../model/quantity";
import { scalar, type Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, isCharacter, pointerType } from "../../trace/types";
import { isNull, nullValue, numberValue, pointerTo, singleOf, success, unset, type Value } from "../../trace/values";
import { joined } from "../collections/strings";
import { allocateBlock, markCleared } from "../opencl/host-memory";
import { unknownResult } from "./classes";
import { compared, formatted, storeText } from "./text";

type Model = (call: Call, interpreter: Interpreter) => Answer;

const voidPointer: Type = pointerType(undefined);

/** `position` is that of the size in bytes. */
function allocating(position: number): Model {
  return ({ args }, interpreter) => ({
    value: pointerTo(allocateBlock(interpreter, args[position]?.value)),
    type: voidPointer,
  });
}

function calloc({ args: [count, size] }: Call, interpreter: Interpreter): Answer {
  const first = allocateBlock(interpreter, count && size && interpreter.calculate("*", count.value, size.value));
  if (first.parent) markCleared(first.parent);
  return { value: pointerTo(first), type: voidPointer };
}

function posixMemalign({ args: [out, , size] }: Call, interpreter: Interpreter): Answer {
  const target = out && interpreter.dereference(out).cell;
  if (target)
    interpreter.assign(target, { value: pointerTo(allocateBlock(interpreter, size?.value)), type: voidPointer });
  return success;
}

function isPointerLike(type: Type | undefined): boolean {
  const bare = bareOf(type);
  return bare?.kind === "pointer" || (bare?.kind === "library" && bare.role === "handle");
}

function memset(call: Call, interpreter: Interpreter): Answer {
  const [target, filler] = call.args;
  const { cell, type } = target ? interpreter.dereference(target) : {};
  const block = cell?.isElement ? cell.parent : undefined;
  if (!target || !filler || !cell || !isNull(filler.value)) return interpreter.skipInert(call);
  // A struct that is cleared holds nothing that was not stored afterwards.
  if (bareOf(type)?.kind === "record") return cell.isWritten ? interpreter.skipInert(call) : target;
  const { heap } = interpreter;
  if (block && heap.elementsOf(block).length === 0) markCleared(block);
  else if (isPointerLike(type)) {
    const index = interpreter.unknown("it is not known how far `memset` reaches", call.place);
    for (const first of heap.locationsOf(cell))
      heap.store(first.isElement && first.parent ? heap.element(first.parent, index, type) : first, nullValue);
  } else return interpreter.skipInert(call);
  return target;
}

/** Untyped memory takes the type of what is copied to or from it, and one whole object takes another's value. */
function memcpy(call: Call, interpreter: Interpreter): Answer {
  const [target, source] = call.args.map((operand, position) =>
    position < 2 ? interpreter.dereference(operand).cell : undefined,
  );
  if (!target || !source) return undefined;
  const typeOf = ({ type }: typeof target): Type | undefined => (isCharacter(type) ? undefined : type);
  [target.type, source.type] = [target.type ?? typeOf(source), source.type ?? typeOf(target)];
  const size = singleOf(call.args[2]?.value);
  const quantity = size?.kind === "number" ? size.quantity : undefined;
  const isOne = quantity?.factors.length === 0 && quantity.symbols.length === 0 && soleSizeIn(quantity) !== undefined;
  if (isOne && bareOf(target.type) === bareOf(source.type) && bareOf(soleSizeIn(quantity)) === bareOf(source.type))
    interpreter.heap.copy(target, source);
  else interpreter.skipInert({ ...call, args: call.args.slice(0, 1) });
  return call.args[0];
}

function printing(formatAt: number): Model {
  return (call, interpreter) => {
    // The forms that end in `_s` may or may not be given the size.
    const position = call.name === "sprintf_s" && bareOf(call.args[1]?.type)?.kind !== "scalar" ? 1 : formatAt;
    const [target, format] = [call.args[0], call.args[position]];
    if (!target || !format) return undefined;
    storeText(interpreter, target, formatted(interpreter, format, call.args.slice(position + 1), call.place));
    return unknownResult(call, interpreter, scalar("int"));
  };
}

function copyingText({ name, args, place }: Call, interpreter: Interpreter): Answer {
  const [target, source] = [args[0], args.slice(1).find(({ type }) => bareOf(type)?.kind !== "scalar")];
  if (!target || !source) return undefined;
  const before = name.includes("cat") ? [interpreter.textOf(target)] : [];
  storeText(interpreter, target, joined(interpreter, [...before, interpreter.textOf(source)], place));
  return target;
}

function strlen(call: Call, interpreter: Interpreter): Answer {
  const text = singleOf(call.args[0] && interpreter.textOf(call.args[0]));
  return text?.kind === "text"
    ? { value: numberValue(text.text.length), type: scalar("size_t") }
    : unknownResult(call, interpreter, scalar("size_t"));
}

function countOf({ args: [array] }: Call): Answer {
  const bare = bareOf(array?.type);
  const length = bare?.kind === "array" ? lengthOf(bare) : undefined;
  return length && { value: numberValue(length), type: scalar("size_t") };
}

/** A `va_list` is the gathered arguments, with the position of the next. */
function vaStart({ args: [list, rest] }: Call, { heap }: Interpreter): Answer {
  if (!list?.cell || !rest) return undefined;
  heap.store(heap.attribute(list.cell, "arguments"), rest.value);
  heap.store(heap.attribute(list.cell, "next"), numberValue(0));
  return unset;
}

function vaArg({ args: [list] }: Call, interpreter: Interpreter): Answer {
  const { heap } = interpreter;
  if (!list?.cell) return undefined;
  const next = heap.attribute(list.cell, "next");
  const position = heap.load(next);
  const item = interpreter.read(
    heap.element(heap.pointee(heap.load(heap.attribute(list.cell, "arguments"))), position),
  );
  heap.store(next, interpreter.calculate("+", position, numberValue(1)));
  return { ...item, cell: undefined };
}

function ending(_: Call, interpreter: Interpreter): Value {
  interpreter.stop();
  return unset;
}

function returning(type: Type | undefined): Model {
  return (call, interpreter) => unknownResult(call, interpreter, type);
}

function sameText({ args: [source] }: Call, interpreter: Interpreter): Operand | undefined {
  return source && { value: interpreter.textOf(source), type: pointerType(scalar("char")) };
}

const table: readonly (readonly [string, Model])[] = [
  ["malloc valloc alloca _alloca _aligned_malloc _mm_malloc", allocating(0)],
  ["realloc memalign aligned_alloc", allocating(1)],
  ["calloc", calloc],
  ["posix_memalign", posixMemalign],
  ["memset", memset],
  ["memcpy memmove", memcpy],
  ["sprintf", printing(1)],
  ["snprintf _snprintf sprintf_s", printing(2)],
  ["strcpy strncpy strlcpy strcpy_s strcat strncat strlcat strcat_s", copyingText],
  ["strdup _strdup strndup g_strdup", sameText],
  ["strlen", strlen],
  ["_countof ARRAYSIZE G_N_ELEMENTS", countOf],
  ["strcmp", ({ args: [a, b] }, interpreter) => a && b && { value: compared(interpreter, a, b), type: scalar("int") }],
  ["va_start", vaStart],
  ["va_arg", vaArg],
  ["exit _exit _Exit quick_exit abort __builtin_unreachable __builtin_trap", ending],
  ["free delete _aligned_free _mm_free assert va_end fclose fflush perror", returning(undefined)],
  ["printf fprintf puts fputs atoi rand", returning(scalar("int"))],
  ["fwrite", returning(scalar("size_t"))],
  ["atof", returning(scalar("double"))],
  ["sqrtf powf expf logf sinf cosf tanf fabsf floorf ceilf fminf fmaxf", returning(scalar("float"))],
];

const models: ReadonlyMap<string, Model> = new Map(
  table.flatMap(([names, model]) => names.split(" ").map((name) => [name, model] as const)),
);

/** As in `g_new0`, `xmalloc` and `pool_alloc`. */
const allocatorName = /(?:^|_)(?:x?[mc]?alloc|new)[0a]?$/;

export const cFunctions: Library = {
  // As in `g_hash_table_insert(table, key, kernel)`.
  itemKeepers: /(?:table|list|map|array|vector|queue|cache)_?(?:insert|append|prepend|add|put|push|replace)/i,
  // What is stored through the result can then be found again, wherever the pointer is kept.
  guessResult({ name, place, receiver }, interpreter) {
    if (receiver || !allocatorName.test(name)) return undefined;
    const { heap } = interpreter;
    return pointerTo(
      heap.element(
        heap.allocate(undefined, interpreter.unknown(`\`${name}\` is not defined in the workspace`, place)),
        0,
      ),
    );
  },
  call(call, interpreter) {
    const isFree =
      call.form === "call" && !call.receiver && (call.path === call.name || call.path === `std::${call.name}`);
    return isFree ? models.get(call.name)?.(call, interpreter) : undefined;
  },
};
