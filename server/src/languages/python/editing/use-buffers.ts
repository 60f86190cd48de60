// What PyOpenCL does with the struct's data and with the buffers that hold it. Both ends of a transfer must be the
// struct's, and its sizes and offsets must follow the layout.
import { childAt, type Syntax, textOf } from "./concrete-tree";
import { argumentsOf, calleeName, keywordOf, valueIn } from "./use-calls";
import { isAssigned, placeOf, plain, type UseFlow, type Value } from "./use-flow";

/** Where the sizes and offsets stand, besides those that are given by keyword. */
const sizePositions: Readonly<Record<string, readonly number[]>> = {
  Buffer: [2],
  enqueue_map_buffer: [3],
  enqueue_fill_buffer: [3, 4],
  enqueue_copy: [],
};
const keepsContents = /^(?:enqueue_(?:migrate_mem_objects|svm_(?:un)?map|svm_migratemem|nd_range_kernel)|LocalMemory)$/;
const zero = /^[\w.]+\(0(?:\.0?)?\)$/;

function hazard(flow: UseFlow, reason: string, at: Syntax): void {
  flow.hazards.push({ reason, place: placeOf(at) });
}

function checkSizes(flow: UseFlow, call: Syntax, positions: readonly number[] = []): void {
  const isSize = (argument: Syntax, index: number): boolean =>
    argument.type === "keyword_argument"
      ? /^(?:size|byte_count|\w*offset|\w*origin|region|\w*pitches)$/.test(keywordOf(argument))
      : positions.includes(index);
  const sizes = argumentsOf(call).filter(isSize).map(valueIn);
  flow.check(() => {
    for (const size of sizes.filter((each) => textOf(each) !== "0" && !flow.has(each, "size")))
      hazard(flow, `a size or offset of a buffer is not taken from ${flow.name}`, size);
  });
}

/** One end of a copy whose other end is the struct's. A name that is given nothing of the struct is taken as a buffer. */
function checkEnd(flow: UseFlow, end: Syntax): void {
  if (flow.has(end, "data", "bytes", "buffer")) return;
  const isName = end.type === "identifier" || end.type === "attribute";
  const made = isName
    ? flow
        .occurrences(end)
        .filter(isAssigned)
        .flatMap((use) => childAt(use.parent, "right") ?? [])
    : [end];
  for (const value of made) {
    const maker = value.type === "call" ? calleeName(value) : "";
    if (maker === "pyopencl.Buffer") checkBuffer(flow, value);
    else if (!isName || /^(?:numpy|pyopencl)\./.test(maker))
      flow.check(() => {
        if (!flow.has(end, "data", "bytes")) hazard(flow, `${flow.name} is copied to or from other bytes`, end);
      });
  }
  if (isName) flow.check(() => flow.has(end, "data", "bytes") || flow.keep(end, plain("buffer")));
}

function checkBuffer(flow: UseFlow, call: Syntax): void {
  checkSizes(flow, call, sizePositions.Buffer);
  const host = argumentsOf(call).find(
    (each, index) => keywordOf(each) === "hostbuf" || (index === 3 && !keywordOf(each)),
  );
  flow.check(() => {
    if (host && !flow.has(valueIn(host), "data", "bytes") && textOf(valueIn(host)) !== "None")
      hazard(flow, `a buffer of ${flow.name} is made from other bytes`, host);
  });
}

/** `name` is qualified, or that of a kernel. */
export function passToOpenCl(flow: UseFlow, call: Syntax, name: string, value: Value): void {
  if (name === "pyopencl.SVM") return flow.pass(call, plain("bytes"));
  const own = /^pyopencl\.([\w.]+)$/.exec(name)?.[1];
  if (own === undefined || keepsContents.test(own) || !/^(?:data|bytes|buffer|size)$/.test(value.kind)) return;
  const args = argumentsOf(call);
  const isTyped = (): boolean => args.some((each) => flow.has(valueIn(each), "own", "type"));
  const lose = (): void => flow.lose(value, `is passed to \`${own}\`, which may depend on its layout`, call);
  if (own === "Buffer") {
    checkBuffer(flow, call);
    return flow.pass(call, plain("buffer"));
  }
  checkSizes(flow, call, sizePositions[own]);
  if (own === "enqueue_copy") {
    const ends = args.filter((each, index) => (keywordOf(each) ? /^(?:dest|src)$/.test(keywordOf(each)) : index > 0));
    return flow.check(() => ends.forEach((end) => checkEnd(flow, valueIn(end))));
  }
  const isCleared = own === "enqueue_fill_buffer" && (zero.test(textOf(args[2])) || flow.has(args[2], "data"));
  const mayReshape = value.kind === "buffer" || /^(?:enqueue_|Image|image_|create_image)/.test(own);
  if (mayReshape) flow.check(() => isCleared || isTyped() || lose());
}
