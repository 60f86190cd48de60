// Sizes, pinning and unmanaged memory. A pinned object is a pointer to its data.
import { marshalledType } from "../../languages/csharp/structs/records";
import { builtInType, declarable } from "../../languages/csharp/types";
import { sizeOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, pointerType } from "../../trace/types";
import { integerOf, nullValue, numberValue, pointerTo, type Value } from "../../trace/values";
import { typeArgument } from "../collections/arrays";
import { allocateBlock } from "../opencl/host-memory";
import { asArray, otherArray, sequenceIn } from "./collections";
import { intType, typeIn, typeOf, unknownType } from "./types";

export const nativeInteger: Type | undefined = builtInType("nint");

/** In bytes, as `Marshal.SizeOf` or else `sizeof` gives it. */
export function sizeValue(
  interpreter: Interpreter,
  { place }: Call,
  type: Type | undefined,
  isMarshalled: boolean,
): Value {
  const measured = type && isMarshalled ? marshalledType(type) : type;
  const kind = bareOf(measured)?.kind;
  return measured && kind && kind !== "opaque" && kind !== "incomplete"
    ? numberValue(sizeOf(measured))
    : unknownType(interpreter, place);
}

/** An array is its own data. Any other value is copied into a box. */
function pinned(interpreter: Interpreter, operand: Operand): Operand {
  const type = typeOf(operand);
  if (!type || type.kind === "pointer") return { ...operand, type, cell: undefined };
  const box = interpreter.heap.allocate(type);
  interpreter.assign(box, { ...operand, type });
  return { ...operand, value: pointerTo(box), type: pointerType(type), cell: undefined };
}

/** Unmanaged memory takes the type of what is first copied into it. */
function giveType(interpreter: Interpreter, pointer: Operand | undefined, type: Type | undefined): Value {
  if (pointer) interpreter.heap.pointee(pointer.value, type);
  return nullValue;
}

export function callInterop(call: Call, interpreter: Interpreter, owner: string): Answer {
  const { name, args } = call;
  const [first, second, third] = args;
  const written = declarable(typeArgument(call));
  switch (`${owner}.${name}`) {
    case "Unsafe.SizeOf":
    case "Marshal.SizeOf": {
      const type = written ?? typeIn(first) ?? typeOf(first);
      const value = sizeValue(interpreter, call, type, owner === "Marshal");
      const known =
        value.kind === "unknown" && first && !interpreter.root.isGeneric
          ? interpreter.unknown("a type is not known", call.place, [first.value])
          : value;
      return { value: known, type: intType, provenance: first?.provenance };
    }
    case "GCHandle.Alloc":
      return first && { ...pinned(interpreter, first), type: pointerType(undefined) };
    case "Marshal.UnsafeAddrOfPinnedArrayElement":
      return first && integerOf(second?.value) === 0 ? interpreter.convert(first, nativeInteger) : undefined;
    case "Unsafe.AsPointer":
      return first;
    case "MemoryMarshal.GetReference":
    case "MemoryMarshal.GetArrayDataReference":
      return first && interpreter.dereference(first);
    case "CollectionsMarshal.AsSpan": {
      const list = sequenceIn(interpreter, first);
      return list && asArray(interpreter, list);
    }
    case "MemoryMarshal.AsBytes":
    case "MemoryMarshal.Cast": {
      const [from, last] = [sequenceIn(interpreter, first), call.typeArguments[1]];
      const to = typeof last === "object" ? last : builtInType("byte");
      const bytes = from && interpreter.calculate("*", from.length, sizeValue(interpreter, call, from.element, false));
      return (
        bytes &&
        otherArray(
          interpreter,
          call,
          to,
          name === "Cast" ? interpreter.calculate("/", bytes, sizeValue(interpreter, call, to, false)) : bytes,
        )
      );
    }
    case "Marshal.AllocHGlobal":
    case "Marshal.AllocCoTaskMem":
      return { value: pointerTo(allocateBlock(interpreter, first?.value)), type: nativeInteger };
    case "Marshal.StructureToPtr": {
      const type = typeOf(first);
      return giveType(interpreter, second, type && marshalledType(type));
    }
    case "Marshal.Copy":
      if (first?.type?.kind === "pointer") return giveType(interpreter, third, elementTypeOf(first.type));
      giveType(interpreter, first, elementTypeOf(second?.type));
      return interpreter.skipInert({ ...call, args: args.slice(1, 2) });
    case "Marshal.StringToHGlobalAnsi":
      return first?.value;
    default:
      return undefined;
  }
}
