// An object of a subclass of `Program`, `Buffer` or `Array` keeps PyOpenCL's own object in a member, which answers for
// all that the subclass does not declare.
import { baseMember } from "../../languages/python/builtin-types";
import { PythonProgram } from "../../languages/python/program";
import type { Interpreter, Library, Operand } from "../../trace/library";

function baseFor(interpreter: Interpreter, object: Operand, name: string): Operand | undefined {
  const { program, root } = interpreter;
  const cell = object.value.kind === "pointer" ? object.value.cell : object.cell;
  if (!cell?.type || !(program instanceof PythonProgram) || !program.inheritsFromLibrary(cell.type, name))
    return undefined;
  if (cell.children?.get(`.${name}`)?.isWritten) return undefined;
  return interpreter.readMember(interpreter.read(cell), baseMember, object.place ?? root.place);
}

/** The operand as PyOpenCL sees it. */
export function asBase(interpreter: Interpreter, operand: Operand): Operand {
  const base = baseFor(interpreter, operand, "");
  return base ? { ...operand, value: base.value, cell: undefined } : operand;
}

export const subclasses: Library = {
  call(call, interpreter) {
    const { name } = call;
    const receiver = call.receiver && !call.spread ? baseFor(interpreter, call.receiver, name) : undefined;
    return receiver && interpreter.invoke({ value: { kind: "method", receiver, name } }, call.args, call);
  },

  member(object, name, place, interpreter) {
    const base = name === baseMember ? undefined : baseFor(interpreter, object, name);
    return base && interpreter.readMember(base, name, place);
  },
};
