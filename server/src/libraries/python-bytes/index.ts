// The standard library's other ways to make bytes that PyOpenCL takes: `struct`, `array`, `bytes` and `ctypes.sizeof`.
import { codedType } from "../../languages/python/scalars";
import { alignUp } from "../../layout/scalars";
import { constant, sizeOf } from "../../model/quantity";
import type { Library } from "../../trace/library";
import { integerOf, numberValue, singleOf, type Value } from "../../trace/values";
import type { LibrarySet } from "../registration";
import { arrayIn, arrayValue, shaped, typeIn, unknownShape } from "../numpy/arrays";

const packedWidths: Readonly<Record<string, number>> = {
  x: 1,
  b: 1,
  c: 1,
  s: 1,
  "?": 1,
  h: 2,
  e: 2,
  i: 4,
  f: 4,
  q: 8,
  d: 8,
};

/** A native format aligns each item but pads no tail. Items whose width depends on the host give no size. */
function packedSize(format: string): number | undefined {
  const isStandard = /^[<>=!]/.test(format);
  let size = 0;
  for (const [, count, code = ""] of format.replace(/^[<>=!@]/, "").matchAll(/(\d*)(\S)/g)) {
    const width = isStandard && /l/i.test(code) ? 4 : packedWidths[code.toLowerCase()];
    if (!width) return undefined;
    size = alignUp(size, isStandard ? 1 : width) + width * Number(count || 1);
  }
  return size;
}

function bytesValue(size: number): Value {
  return arrayValue({ ...shaped([constant(size)]), dtype: codedType("B"), form: "bytes" });
}

const pythonBytes: Library = {
  call({ path, args, receiver, place }, interpreter) {
    const value = singleOf(args[0]?.value);
    const width = path === "to_bytes" && !receiver?.cell?.type ? integerOf(value) : undefined;
    if (width) return bytesValue(width);
    if (!value || receiver) return undefined;
    const array = arrayIn(value);
    switch (path) {
      case "bytes":
      case "bytearray":
      case "memoryview":
        return array && !array.memory && (array.number === undefined || path === "memoryview")
          ? arrayValue({ ...array, form: "bytes" })
          : undefined;
      case "struct.pack":
      case "struct.calcsize": {
        const size = value.kind === "text" ? packedSize(value.text) : undefined;
        if (!size) return undefined;
        return path === "struct.calcsize" ? numberValue(size) : bytesValue(size);
      }
      case "ctypes.sizeof": {
        const type = typeIn(value);
        return type && numberValue(sizeOf(type));
      }
      case "array.array": {
        const length = args[1] && interpreter.itemsOf(args[1])?.length;
        const shape =
          length === undefined || length === 0 ? unknownShape(interpreter, place) : shaped([constant(length)]);
        return arrayValue({ ...shape, dtype: typeIn(value), form: "ctypes" });
      }
      default:
        return undefined;
    }
  },
};

export const pythonBytesLibrary: LibrarySet = { language: "python", make: () => [pythonBytes] };
